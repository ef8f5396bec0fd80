"""--options, with files as Windows and the Mac save them."""

import numpy as np
import pytest

from studio import ROOT

TEXT = "# Écran 上\n\ntouch = swap-xy, invert-x\nrotate = 90\n"
SAVED = {
    "plain": TEXT.encode(),
    "no last newline": TEXT.rstrip().encode(),
    "BOM and CRLF": "\ufeffrotate = 90\r\n".encode(),
    "CR": TEXT.replace("\n", "\r").encode(),
    "blanks": " \trotate\u00a0=  90 \t\n  \n".encode(),
    "no blanks": b"rotate=90",
    "a comment after a tab": b"rotate = 90\t# upright",
    "capitals and comments": b"; mine\nRotate = 90 # upright\nFORMAT = RGB565 ; fast\n",
}


@pytest.mark.parametrize("contents", SAVED.values(), ids=SAVED)
def test_the_file_turns_the_picture_as_the_flag_does(studio, contents):
    scene = studio.sprite("position = 20, 10")
    turned = studio.frame(scene, "--options", studio.write(contents, "options.txt"))
    assert turned.shape == (200, 100, 3)
    assert np.array_equal(turned, studio.frame(scene, "--rotate", "90"))


@pytest.mark.parametrize("line, complaint", [
    ("rotat = 90", 'did you mean "rotate"?'),
    ("rotate = 45", '"45" is not 0, 90, 180 or 270'),
    ("rotate =", "0, 90, 180 or 270"),
    ("--rotate 90", "write KEY = VALUE"),
    ("rotate = $(echo 90)", '"$(echo 90)" is not'),
    ("report = x", "not one of rotate, mode, connector, format, planes, touch, hud, cec"),
    ("layout = grid", "not one of mirror, row, column"),
    ("cec = perhaps", "is not on or off"),
    ("format = xrgb8888", "format is set on line 1 too"),
])
def test_the_first_mistake_is_told_with_its_line(studio, line, complaint):
    studio.write(f"format = rgb565\r\n\r\n{line}\r\nnonsense\r\n".encode(), "options.txt")
    message = studio.refusal("check", studio.sprite(), "--options", "options.txt")
    assert message.startswith("options.txt:3: ") and complaint in message


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_told_with_the_cure(studio, encoding):
    studio.write("# Écran\nrotate = 90\n".encode(encoding), "options.txt")
    message = studio.refusal("check", studio.sprite(), "--options", "options.txt")
    assert message.startswith("options.txt:1: ") and "save it with the encoding UTF-8" in message


def test_the_cards_own_file_does_nothing_until_its_lines_are_switched_on(studio):
    scene = studio.write("[scene]\nsize = 1920x1080\n[var counter]")
    text = (ROOT / "board/rpi/scene/options.txt").read_text()
    assert studio.frame(scene, "--options", studio.write(text, "off.txt")).shape == (1080, 1920, 3)
    studio.write("\n".join(line.lstrip("#") for line in text.splitlines() if "=" in line), "on.txt")
    assert studio.frame(scene, "--options", "on.txt").shape == (1920, 1080, 3)


def test_the_files_sound_device_is_not_taken_for_a_file_to_write(studio):
    options = studio.write("audio = hdmi:CARD=vc4hdmi0,DEV=0\n", "options.txt")
    studio.frame(studio.sprite(""), "--options", options, "--audio", "mix.wav")
    assert (studio.folder / "mix.wav").exists() and not list(studio.folder.glob("hdmi*"))
