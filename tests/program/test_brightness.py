"""`brightness` where there is no backlight: every pixel of the picture is dimmed."""

import numpy as np
import pytest

from studio import ROOT

RAMP = "[box ramp]\nsize = 200x100\ncolor = #ff2000 -> #00e0ff\n"
SCENE = "[scene]\nsize = 200x100\n" + RAMP


def dimmed(frames, level):
    return np.round(np.array(frames, float) * level / 255)


@pytest.mark.parametrize("brightness, level",
                         [("100%", 255), ("40 %", 102), ("0.2", 51), ("0.1%", 1), ("0%", 0)])
def test_each_channel_is_multiplied_and_rounded(studio, brightness, level):
    arguments = (studio.write(SCENE), "--size", "301x263", "--rotate", "90")
    assert np.array_equal(studio.frame(*arguments, "--brightness", brightness),
                          dimmed(studio.frame(*arguments), level))


def test_a_moving_scene_dims_and_comes_back(studio):
    arguments = (ROOT / "assets/scenes/bounce.ini", "--size", "320x180", "--refresh", "10",
                 "--frames", "6")
    plain = studio.frames(*arguments)
    frames = studio.frames(*arguments, "--do", "150ms brightness 40%",
                           "--do", "350ms brightness 100%")
    assert np.array_equal(frames, [*plain[:2], *dimmed(plain[2:4], 102), *plain[4:]])


@pytest.mark.parametrize("transition", ["fade", "slide-left", "wipe-down"])
def test_it_lasts_through_a_transition_to_another_scene(studio, transition):
    studio.write(f"[scene]\nbackground = #80ff40\ntransition = {transition} 300ms\n", "next.ini")
    arguments = (studio.write(SCENE), "--refresh", "10", "--frames", "7",
                 "--do", "100ms scene next.ini")
    plain = studio.frames(*arguments)
    assert len({frame.tobytes() for frame in plain}) >= 4
    assert np.array_equal(studio.frames(*arguments, "--do", "0s brightness 40%"),
                          dimmed(plain, 102))


@pytest.mark.parametrize("time, brightness", [("23:00", 12.5), ("12:00", 100)])
def test_a_schedule_sets_it_and_the_report_shows_it(studio, time, brightness):
    studio.write(SCENE + "[schedule night]\ntime = 22:00-06:00\n"
                 "on-start = brightness 12.5%\non-end = brightness 100%\n")
    report = studio.report("scene.ini", "--zone", "UTC", "--now", f"2030-01-07 {time}")
    assert (report["brightness"], report["backlight"]) == (brightness, None)


def test_an_options_file_sets_it_and_otherwise_it_is_not_set(studio):
    studio.write("brightness = 33%  # for the evening\n", "options.txt")
    assert studio.report(studio.write(SCENE), "--options", "options.txt")["brightness"] == 33
    assert studio.report("scene.ini")["brightness"] is None


@pytest.mark.parametrize("value", ["50", "101%", "-1%", "dark"])
def test_a_wrong_value_is_refused(studio, value):
    assert "a brightness from 0% to 100%" in studio.refusal(
        "render", "-o", "frame.ppm", "--do", f"0s brightness {value}")
