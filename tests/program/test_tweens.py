"""Tweens and `move`, as the program draws them."""

import numpy as np
import pytest

from studio import box_of

BUSY = """
[text label]
text = Hi
[button go]
text = Go
do = none
[tween all]
layer = block, label, go
position = 10, 10 -> 150, 60 -> 150, 60 -> 40, 70
scale = 1 -> 2.5, 0.5
angle = 0 -> 200
opacity = 30% -> 100% -> 100%
tint = white -> #80ff80
time = 600ms
delay = 100ms
stagger = 100ms
ease = out-back
on-end = move block 0, 0 200ms
"""


def test_a_loop_is_drawn_on_day_900_as_in_its_first_second(studio):
    scene = studio.sprite(rest="[tween t]\nlayer = block\nposition = 0, 0 -> 100, 40\n"
                               "time = 1/11s\nloop = pingpong")
    options = [scene, "--size", "200x100", "--refresh", 44, "--frames", 8]
    for start in "0", "900d":
        assert [box_of(frame)[:2] for frame in studio.frames(*options, "--start", start)] == [
            (0, 0), (25, 10), (50, 20), (75, 30), (100, 40), (75, 30), (50, 20), (25, 10)]


def test_a_caller_starts_stops_and_moves_from_the_anchor(studio):
    scene = studio.sprite("anchor = right", rest="[tween t]\nlayer = block\n"
                                                 "position = -> -80, 0\nrunning = off")
    frames = studio.frames(scene, "--size", "200x100", "--refresh", 4, "--frames", 8,
                           "--do", "250ms start t", "--do", "750ms stop t",
                           "--do", "1s move block -100, 0 500ms")
    assert [box_of(frame)[0] for frame in frames] == [190, 190, 170, 150, 150, 120, 90, 90]


@pytest.mark.parametrize("options", [
    ["--size", "200x100"], ["--size", "150x260", "--rotate", 90]])
def test_a_frame_that_is_played_to_equals_one_that_is_jumped_to(studio, options):
    options = [studio.sprite(rest=BUSY), *options]
    played = studio.frames(*options, "--refresh", 20, "--frames", 25)
    assert len({frame.tobytes() for frame in played}) > 18
    for number in range(1, 25, 2):
        assert np.array_equal(played[number], studio.frame(*options, "--start", f"{number}/20s"))


@pytest.mark.parametrize("key, is_noted", [("position", True), ("offset", False)])
def test_check_points_out_layers_that_a_position_piles_up(studio, key, is_noted):
    result = studio.run("check", studio.sprite("position = 0, 40", rest=(
        f"[text label]\ntext = Hi\n[tween t]\nlayer = block, label\n{key} = -50, 0 -> 0, 0")))
    assert result.returncode == 0
    assert (b"all go to the same place" in result.stdout + result.stderr) == is_noted


@pytest.mark.parametrize("keys, rest, cure", [
    ("rotation = 5", "", '"angle"'),
    ("clip = on", "", "only a [container]"),
    ("", "[tween t]\nlayer = block\nscale = 1 -> 2\nease = bounce", "write out-bounce"),
    ("", "[tween t]\nlayer = block\nposition = -> 1, 1\noffset = -> 1, 1", "keep one of the two"),
])
def test_a_likely_mistake_gets_its_cure(studio, keys, rest, cure):
    assert cure in studio.refusal("check", studio.sprite(keys, rest=rest))
