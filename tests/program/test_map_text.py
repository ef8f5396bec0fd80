"""The text objects of a Tiled map."""

import os
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageFilter

from studio import RED
from tiled import TILES, layer, map_scene, scene, tmx

BOX = 'x="10" y="6" width="110" height="70"'
SANS = 'fontfamily="DejaVu Sans" color="#ffffff"'


@pytest.fixture(autouse=True)
def sheet(studio):
    studio.save("tiles.png", Image.fromarray(np.hstack(TILES)))


def text_map(style=SANS, words="Way out &amp; lifts", box=BOX, group="", front=""):
    return tmx(f"<objectgroup {group}><object {box}><text {style}>{words}</text></object>"
               f"</objectgroup>{front}", size=(36, 24))


def draw(studio, text, keys="", size="144x96", name="m.tmx"):
    return studio.frame(map_scene(studio, name, text, f"text = on\n{keys}", size))


def assert_same_ink(first, second, reach):
    """Each has ink within `reach` pixels of all the other's ink, and about as much of it."""
    for a, b in (first, second), (second, first):
        near = np.array(Image.fromarray(b).filter(ImageFilter.MaxFilter(2 * reach + 1)))
        assert (near[a > 160] > 60).all()
    assert first.mean() == pytest.approx(second.mean(), rel=0.12) and first.any()


LOOKS = {
    "plain": {},
    "large and cut to its box": dict(style=SANS + ' pixelsize="40"', box=BOX.replace("70", "30")),
    "bold": dict(style=SANS + ' bold="1"', words="Exit"),
    "another family": dict(style=SANS.replace("Sans", "Serif") + ' pixelsize="40"', words="lift"),
    "italic": dict(style='fontfamily="Noto Serif" color="#ffffff" italic="1" pixelsize="48"',
                   words="far"),
    "wrapped": dict(style=SANS + ' wrap="1"'),
    "centred": dict(style=SANS + ' wrap="1" halign="center" valign="center"'),
    "bottom right": dict(style=SANS + ' halign="right" valign="bottom"', words="Up\nand away"),
    "too wide": dict(style=SANS + ' halign="center" pixelsize="30"'),
    "rotated": dict(box=BOX.replace('x="10"', 'x="30" rotation="35"'), words="Way out"),
    "faint and offset": dict(group='opacity="0.75" offsetx="0" offsety="9"'),
}


@pytest.mark.parametrize("look, name, scale", [(look, "m.tmx", 1) for look in LOOKS] + [
    ("centred", "m.tmj", 1), ("bold", "m.tmj", 1), ("centred", "m.tmx", 3),
    ("rotated", "m.tmx", 3)])
def test_a_text_object_looks_as_in_tiled(studio, look, name, scale):
    text, size = text_map(**LOOKS[look]), f"{144 * scale}x{96 * scale}"
    subprocess.run(["tmxrasterizer", "--scale", str(scale), studio.write(text, "t.tmx"), "t.png"],
                   check=True, cwd=studio.folder, env=dict(os.environ, QT_QPA_PLATFORM="offscreen"))
    expected = np.array(Image.open(studio.folder / "t.png").convert("RGBA"))[:96 * scale, :, 3]
    assert_same_ink(draw(studio, text, "size = fill", size, name)[..., 0], expected, 1 + scale)


def test_a_stretched_maps_text_is_as_sharp_as_a_text_of_that_size(studio):
    large = tmx(f'<objectgroup><object x="30" y="18" width="330" height="210"><text {SANS} '
                'pixelsize="48">Exit</text></object></objectgroup>', size=(108, 72))
    assert (draw(studio, text_map(words="Exit"), "size = fill\nfilter = nearest", "432x288")
            == draw(studio, large, size="432x288")).all()


def test_a_text_is_stretched_unevenly_with_its_map(studio):
    wide = draw(studio, text_map(), "size = fill", "288x96")[..., 0]
    even = draw(studio, text_map(), "size = fill", "288x192")[..., 0]
    assert_same_ink(wide, np.array(Image.fromarray(even).reduce((1, 2))), 1)


def test_a_text_has_its_colour_and_lies_under_later_layers(studio):
    text = text_map('fontfamily="DejaVu Sans" color="#ff0000" pixelsize="60"', "█",
                    'x="0" y="0" width="20" height="20"', front=layer("1", size=(1, 1)))
    frame = draw(studio, text)
    assert (frame[:4, :4] == TILES[0]).all() and (frame[4:20, 4:20] == RED).all()


def test_a_text_scrolls_with_its_layers_parallax(studio):
    text = text_map(group='parallaxx="0.5"')
    path = scene(studio, "m.tmx", text, "text = on\nvelocity = -30, 0\nsize = fill", "200x96")
    start = studio.frame(path)
    assert start.any() and (studio.frame(path, "--start", "9s") == np.roll(start, -135, 1)).all()


def test_a_text_may_come_from_a_template(studio):
    studio.write(f'<template><object width="110" height="70"><text {SANS}>Exit</text></object>'
                 "</template>", "t.tx")
    text = tmx('<objectgroup><object template="t.tx" x="10" y="6"/></objectgroup>', size=(36, 24))
    frame = draw(studio, text)
    assert frame.any() and (frame == draw(studio, text_map(words="Exit"))).all()


@pytest.mark.parametrize("family, warns", [("No Such Family", True), ("Sans Serif", False)])
def test_the_default_family_stands_in_for_one_that_is_not_installed(studio, family, warns):
    default = draw(studio, text_map('color="#ffffff"'))
    assert default.any()
    assert (draw(studio, text_map(f'color="#ffffff" fontfamily="{family}"')) == default).all()
    warning = f'drawn in another font: there is no file or installed font "{family}"'
    assert (warning in studio.run("check", "scene.ini").stderr.decode()) == warns


@pytest.mark.parametrize("key, pointed_out", [("", True), ("text = off", False)])
def test_text_objects_are_left_out_unless_asked_for(studio, key, pointed_out):
    path = scene(studio, "m.tmx", text_map(SANS + ' pixelsize="wrong"'), key, "144x96")
    assert not studio.frame(path).any()
    assert (b"add text = on" in studio.run("check", path).stderr) == pointed_out


@pytest.mark.parametrize("words, box", [("", BOX), (" ", BOX), ("Exit", 'width="0" height="70"')])
def test_a_text_with_no_ink_or_no_room_draws_nothing(studio, words, box):
    assert not draw(studio, text_map(words=words, box=box)).any()


def test_a_wrong_text_object_is_refused_with_its_place(studio):
    path = scene(studio, "m.tmx", text_map('pixelsize="0"'), "text = on")
    assert 'm.tmx:1: the text\'s pixelsize is "0"' in studio.refusal("check", path)
