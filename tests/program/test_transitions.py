"""`[scene] transition`, as `render` shows it."""

import numpy as np
import pytest

from studio import BLUE, RED, WHITE, box_of

SCREEN = ("--size", "200x100")


def write(studio, name, scene, after=None, then=None, rest=""):
    timer = f"[timer next]\nafter = {after}\ndo = scene {then}.ini\n" if after else ""
    return studio.write(f"[scene]\n{scene}\n{timer}{rest}", f"{name}.ini")


def block(colour, y):
    """It moves right by 1 pixel in each 10 ms."""
    return (f"[image b]\nfile = {colour}.png\n"
            f"[sprite b]\nimage = b\nposition = 0, {y}\nvelocity = 100, 0\n")


def frame_at(studio, time, *more):
    return studio.frame("a.ini", *SCREEN, "--start", time, *more)


@pytest.mark.parametrize("kind, new_area", [
    ("slide-left 2s", (150, 0, 50, 100)), ("slide right 2s", (0, 0, 50, 100)),
    ("slide-up 2s", (0, 75, 200, 25)), ("slide-down 2s", (0, 0, 200, 25)),
    ("wipe-left 2s", (150, 0, 50, 100)), ("wipe-right 2s", (0, 0, 50, 100)),
    ("wipe-up 2s", (0, 75, 200, 25)), ("Wipe-Down\u00a01000 ms  in-quad", (0, 0, 200, 25)),
    ("slide-left 600ms out-back", (0, 0, 200, 100)), ("off", (0, 0, 200, 100))])
def test_a_kind_is_named_for_the_way_that_the_movement_goes(studio, kind, new_area):
    write(studio, "a", "background = red", "1s", "b")
    write(studio, "b", f"background = blue\ntransition = {kind}")
    assert box_of(frame_at(studio, "1.5s"), BLUE) == new_area


def test_a_fade_is_a_true_mix_that_includes_the_margins(studio):
    write(studio, "a", "background = white", "1s", "b")
    write(studio, "b", "background = white\nsize = 10x10\ntransition = fade 1s\ntime-scale = 9")
    frame = frame_at(studio, "1.2s")
    assert box_of(frame, WHITE) == (50, 0, 100, 100)
    assert (frame[:, :50] == 204).all()


def test_both_scenes_play_and_only_the_new_one_has_effects_and_takes_actions(studio):
    studio.block("blue.png", BLUE)
    write(studio, "a", "time-scale = 1/2", "100ms", "b",
          block("red", 80) + "[timer q]\nafter = 200ms\ndo = quit")
    write(studio, "b", "transition = wipe-down 1s", rest=block("blue", 0))
    frame = frame_at(studio, "700ms", "--do", "500ms pause")
    assert (box_of(frame, RED), box_of(frame, BLUE)) == ((35, 80, 10, 10), (30, 0, 10, 10))


def test_a_jump_and_a_screenshot_give_the_frames_that_playing_gives(studio):
    """Each scene calls for the next before its own transition has ended."""
    write(studio, "a", "transition = fade 200ms\nbackground = navy", "70ms", "b", block("red", 0))
    write(studio, "b", "transition = slide-up 150ms out-sine\nsize = 90x90\nbackground = teal",
          "45ms", "c", block("red", 30))
    write(studio, "c", "transition = wipe-left 1s\nbackground = tan", "55ms", "a", block("red", 60))
    played = studio.frames("a.ini", *SCREEN, "--frames", 40)
    for index in (6, 9, 18, 39):
        assert (frame_at(studio, f"{index}/60s") == played[index]).all()
    frame_at(studio, "2s", "--do", "300ms screenshot shot.ppm")
    assert (studio.folder / "shot.ppm").read_bytes().endswith(played[18].tobytes())


def test_a_change_during_a_transition_does_not_make_the_picture_jump(studio):
    write(studio, "a", "background = red", "100ms", "b")
    write(studio, "b", "background = lime\ntransition = fade 500ms", "200ms", "c")
    write(studio, "c", "background = blue\ntransition = fade 500ms")
    colours = np.array([frame[0, 0] for frame in studio.frames("a.ini", *SCREEN, "--frames", 50)])
    assert np.abs(np.diff(colours.astype(int), axis=0)).max() <= 2 * 255 / 30
    assert (tuple(colours[0]), tuple(colours[-1])) == (RED, BLUE)


def test_the_first_scene_and_a_reload_have_no_transition(studio):
    write(studio, "a", "transition = fade 9s", rest=block("red", 0))
    assert box_of(frame_at(studio, "100ms")) == (10, 0, 10, 10)
    assert box_of(frame_at(studio, "1.1s", "--do", "1s reload")) == (10, 0, 10, 10)


@pytest.mark.parametrize("value, message", [
    ("fade", "has no time; write fade 500ms"), ("fade 500", "write 500ms or 500s"),
    ("fade 500 out-quad", "write 500ms or 500s"), ("slide-lft 1s", "slide-left"),
    ("1s", "one of fade, slide-left"), ("fade 1s out-qaud", "out-quad"), ("fade -1s", "a time")])
def test_a_mistake_is_answered_with_its_cure(studio, value, message):
    assert message in studio.refusal("check", write(studio, "a", f"transition = {value}"))
