"""QR codes as an independent reader sees them, and inputs and on-wake from `render`."""

import numpy as np
import pytest
from PIL import Image

from qr_reader import decode
from studio import box_of

WHITE = (255, 255, 255)


def qr_scene(studio, keys, rest=""):
    return studio.write(f"[scene]\nsize = 400x400\n[qr code]\nanchor = center\n{keys}\n{rest}")


def doing(*actions):
    return [word for action in actions for word in ("--do", f"0s {action}")]


@pytest.mark.parametrize("text", ["https://example.org/a?b=c#d", "0042", "Café", "Ж 日本語 🙂",
                                  pytest.param("x" * 900, id="long")])
def test_a_reader_gets_the_text_of_a_qr_code(studio, text):
    assert decode(studio, studio.frame(qr_scene(studio, f"text = {text}\nsize = 390x390"))) == text


def test_a_qr_code_has_whole_modules_and_a_quiet_zone_in_its_colours(studio):
    frame = studio.frame(qr_scene(studio, "text = hi\nsize = 200x160\ncolor = red\n"
                                          "background = white"))
    assert box_of(frame, WHITE) == (100, 120, 200, 160)
    assert box_of(frame) == (147, 147, 105, 105)  # 21 modules of 5 pixels, and 4 more at each side
    code = frame[147:252, 147:252]
    assert np.array_equal(code, code[::5, ::5].repeat(5, 0).repeat(5, 1))


def test_a_qr_code_follows_its_values_and_keeps_the_last_one_that_fits(studio):
    scene = qr_scene(studio, "text = ticket/{n}\nsize = 120x120", "[var n]\nvalue = 7")
    assert decode(studio, studio.frame(scene)) == "ticket/7"
    result = studio.run("render", scene, "--do", "0s set n né", "--do", f"20ms set n {'x' * 2900}",
                        "--frames", 9, "-o", "last.ppm")
    assert result.returncode == 0
    assert result.stderr.decode().count("too small for this QR code") == 1
    assert decode(studio, np.asarray(Image.open(studio.folder / "last.ppm"))) == "ticket/né"


def test_a_live_text_that_stays_too_long_is_logged_once_and_an_empty_one_shows_nothing(studio):
    scene = qr_scene(studio, "text = {n}", f"[var n]\nvalue = {'x' * 3000}\n"
                                           "[timer grow]\nevery = 10ms\ndo = set n {n}x")
    result = studio.run("render", scene, "--frames", 5, "-o", "last.ppm")
    assert result.stderr.decode().count("[qr code] stays as it is: the text is over") == 1
    frames = studio.frames(qr_scene(studio, "text = {n}", "[var n]"), "--frames", 2,
                           "--do", '1ms set n ""')
    assert [box_of(frame, WHITE) for frame in frames] == [(72, 72, 256, 256), None]


@pytest.mark.parametrize("keys, message", [
    pytest.param(f"text = {'x' * 2954}",
                 ":5: the text is over the 2953 bytes that a QR code holds; shorten it", id="long"),
    ("text = hi\nsize = 28x90", "needs at least 29x29 pixels; give it a size such as"),
    ("text = https://example.org/a\nsize = 32x32", "needs at least 33x33 pixels"),
    ("text = {n}\nsize = 9x9\n[var n]", "needs at least 29x29 pixels"),
    ("size = 90x90", "text = "),
])
def test_a_qr_code_that_cannot_be_drawn_is_a_mistake(studio, keys, message):
    assert message in studio.refusal("check", qr_scene(studio, keys))


def test_key_types_into_an_input_and_what_is_typed_stays_text(studio):
    scene = studio.write("[var got]\n[input code]\non-enter = set got {code}")
    keys = ["shift+leftbrace", "g", "o", "t", "SHIFT+rightbrace", "space", "q", "KP1", "kpenter"]
    output = studio.output("render", scene, *doing(*(f"key {key}" for key in keys), "get got"),
                           "-o", "last.ppm")
    assert b"{got} q1" in output


def test_a_scanned_code_is_no_action_and_no_count(studio):
    scene = studio.sprite(rest="[input code]")
    keys = doing(*(f"key {key}" for key in ["kp4", "enter", "enter", "kpplus", "q"]))
    report = studio.report(scene, *keys, "--frames", 3)
    assert (report["sprites"], report["frames"]) == (1, 3)


def test_key_is_for_callers_and_names_an_unknown_key(studio):
    assert "--do" in studio.refusal("check", studio.write("[timer t]\nafter = 1s\ndo = key a"))
    assert "kpentr" in studio.refusal("render", *doing("key kpentr"), "-o", "last.ppm")


def test_on_wake_runs_once_after_idle_and_its_touch_presses_nothing_that_it_uncovers(studio):
    scene = studio.sprite(rest="[box button]\nopacity = 0%\non-tap = add 100\n"
                               "[container saver]\nmodal = on\nvisible = off\n"
                               "[timer sleep]\nidle = 1s\ndo = show saver\n"
                               "on-wake = hide saver\non-wake = add 1")

    def sprites(*entries):
        options = [word for entry in entries for word in ("--do", entry)]
        return studio.report(scene, "--start", "9s", *options)["sprites"]

    assert sprites("500ms key f5", "1400ms key f5") == 1
    assert sprites("2s key f5", "2500ms key f5", "4s key f5") == 3
    assert sprites("2s tap 5, 5", "2500ms tap 5, 5") == 102


def test_on_wake_ends_a_blank(studio):
    scene = studio.sprite(rest="[timer sleep]\nidle = 1s\ndo = blank on\non-wake = blank off")
    assert box_of(studio.frame(scene, "--start", "2500ms")) is None
    assert box_of(studio.frame(scene, "--start", "2500ms", "--do", "2s key f5")) == (0, 0, 10, 10)
