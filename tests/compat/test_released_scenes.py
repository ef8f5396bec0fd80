"""The scenes that the release shipped still open, and draw the same pixels."""

import shlex

import pytest

from compat import HERE, output, render

SHIPPED = sorted(str(path.relative_to(HERE)) for path in HERE.glob("release/**/*.ini"))
SMALL = "--size 320x180 --frames 3 --refresh 1"


@pytest.mark.parametrize("scene", SHIPPED)
def test_a_scene_draws_the_same_frames_at_its_own_size(assert_as_released, scene):
    assert_as_released(render(scene, "--frames", 3, "--refresh", "0.7"))


@pytest.mark.parametrize("scene", SHIPPED)
def test_a_scene_draws_the_same_frames_fitted_and_turned(assert_as_released, scene):
    assert_as_released(render(scene, "--size", "240x400", "--rotate", 90, "--start", "12s",
                              "--frames", 3))


def test_every_scene_passes_check():
    assert output("check", "--size", "320x180", *SHIPPED).count(b": ok") == len(SHIPPED)


@pytest.mark.parametrize("arguments", [
    "--frames 2",
    SMALL,
    f"{SMALL} --sprites 50 --seed 7 --hud time",
    f"{SMALL} --rotate 180",
    f"{SMALL} --rotate 270 --hud off",
    f"{SMALL} --do '0.5s add 5' --do '1s double' --do '1.5s pause'",
    f"{SMALL} release/scenes/fireworks/spark.png --sprites 5",
    f"{SMALL} release/card",
], ids=lambda arguments: arguments.replace(SMALL, "small"))
def test_the_demo_a_picture_and_a_folder_draw_the_same_frames(assert_as_released, arguments):
    assert_as_released(render(*shlex.split(arguments)))
