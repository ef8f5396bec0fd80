"""--viewport, as `render`, `check` and `bench` show it."""

import numpy as np
import pytest

from clips import numbered_clip
from studio import BLACK, BLUE, RED, ROOT, box_of, cut


def assert_parts_make_the_whole(studio, viewports, *arguments):
    whole = studio.frames(*arguments)
    assert not np.array_equal(whole[0], whole[-1])
    for viewport in viewports:
        parts = studio.frames(*arguments, "--viewport", viewport)
        assert np.array_equal(parts, [cut(frame, viewport) for frame in whole]), viewport


def test_every_kind_of_section_is_cut_exactly(studio):
    assert_parts_make_the_whole(
        studio, ["0,0,33x17", "33,0,31x17", "0,17,33x19", "33,17,31x19"],
        ROOT / "tests/unit/everything/scene.ini", "--frames", 20, "--seed", 1,
        "--now", "2026-01-01 12:00")


@pytest.mark.parametrize("keys", ["position = 3, 1", "size = fill", "size = 30x14\nangle = 20"])
def test_video_is_cut_exactly_also_between_its_colour_samples(studio, keys):
    numbered_clip(studio.folder / "clip.mp4", 4, 25)
    studio.write(f"[scene]\nsize = 200x100\n[video film]\nfile = clip.mp4\n{keys}")
    assert_parts_make_the_whole(studio, ["0,0,21x12", "21,12,179x88", "10,5,131x70"],
                                "scene.ini", "--frames", 3, "--refresh", 25)


@pytest.mark.parametrize("kind", ["slide-left", "wipe-down", "fade"])
def test_a_transition_crosses_the_whole_wall(studio, kind):
    studio.sprite("position = 150, 60", rest="[timer next]\nafter = 100ms\ndo = scene b.ini")
    studio.write(f"[scene]\nsize = 200x100\nbackground = blue\ntransition = {kind} 1s\n"
                 "[text t]\ntext = Across the wall\nfont-size = 28", "b.ini")
    assert_parts_make_the_whole(studio, ["0,0,95x45", "105,55,95x45"],
                                "scene.ini", "--frames", 13, "--refresh", 10)


def test_the_part_is_fitted_to_the_screen_and_the_margin_hides_the_rest(studio):
    scene = studio.sprite("position = 95, 20", "background = blue\nfilter = nearest")
    frame = studio.frame(scene, "--viewport", "100,0,50x50", "--size", "200x100")
    assert box_of(frame, BLUE) == (50, 0, 100, 100)
    assert box_of(frame, RED) == (50, 40, 10, 20)
    assert tuple(frame[50, 45]) == BLACK


def test_a_rotated_part_has_its_own_size_turned(studio):
    arguments = studio.sprite("position = 110, 20"), "--viewport", "100,0,60x40"
    assert np.array_equal(studio.frame(*arguments, "--rotate", 90),
                          np.rot90(studio.frame(*arguments), -1))


def test_the_hud_and_a_screenshot_belong_to_the_screen(studio):
    studio.write("[scene]\nsize = 2000x1000")
    studio.write("[scene]\nsize = 400x200", "small.ini")
    frame = studio.frame("scene.ini", "--viewport", "900,500,400x200", "--hud", "lag",
                         "--do", "0s screenshot shot.ppm")
    assert frame.any() and np.array_equal(frame, studio.frame("small.ini", "--hud", "lag"))
    assert (studio.folder / "shot.ppm").read_bytes().startswith(b"P6\n400 200\n")


def test_an_options_file_sets_it_and_bench_measures_the_part(studio):
    scene = studio.sprite("position = 110, 20")
    studio.write("viewport = 100, 10, 60x40  # top right", "options.txt")
    assert box_of(studio.frame(scene, "--options", "options.txt")) == (10, 10, 10, 10)
    assert b"60x40" in studio.output("bench", studio.write("[scene]\nsize = 200x100"),
                                     "--viewport", "100,10,60x40")


@pytest.mark.parametrize("size, viewport, words", [
    ("", "100,0,100x50", "scene.ini has no size; add the size of the whole wall to [scene]"),
    ("size = 200x100", "101,0,100x50", "needs a scene of at least 201x50"),
    ("size = 200x100", "0,51,100x50", "needs a scene of at least 100x101"),
    ("size = 200x100", "16384,0,1x1", "beyond the largest scene"),
    *(("size = 200x100", text, "such as 1920,0,1920x1080")
      for text in ("100x50", "-1,0,10x10", "0,0,0x10", "0,0,10x10,1", "0.5,0,10x10", ""))])
def test_a_part_that_cannot_be_shown_is_refused(studio, size, viewport, words):
    scene = studio.write(f"[scene]\n{size}")
    assert words in studio.refusal("render", scene, f"--viewport={viewport}", "-o", "x.png")


def test_check_names_a_linked_scene_that_does_not_hold_the_part(studio):
    scene = studio.sprite(rest="[keys]\nenter = scene small.ini")
    studio.write("[scene]\nsize = 100x100", "small.ini")
    assert "small.ini: warning: its size is 100x100" in studio.refusal(
        "check", scene, "--viewport", "0,0,100x100", status=0)
    assert "small.ini has size = 100x100" in studio.refusal("check", scene, "--viewport",
                                                            "100,0,100x100")
