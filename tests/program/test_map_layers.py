"""A Tiled map's layers: compression, parallax, repeats, offsets and the background colour."""

import base64
import json
import math
import struct
import subprocess
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from tiled import (GRID, LARGE, NUMBERS, TILES, assert_like_tiled, json_of, layer, map_scene,
                   packed, picture_of, placed, scene, tmx)

DAY_900 = 900 * 86400
CLOUD = np.random.default_rng(2).integers(1, 256, (3, 5, 3), np.uint8)
FORMATS = pytest.mark.parametrize("name", ["m.tmx", "m.tmj"])


@pytest.fixture(autouse=True)
def art(studio):
    studio.save("tiles.png", Image.fromarray(np.hstack(TILES)))
    studio.save("cloud.png", Image.fromarray(CLOUD))


def cloud(more):
    return f'<imagelayer {more}><image source="cloud.png"/></imagelayer>'


def repeated(picture, x, y, width, height):
    """The picture, repeated without end from (x, y)."""
    rows, columns = picture.shape[:2]
    return picture[(np.arange(height) - y % rows) % rows][
        :, (np.arange(width) - x % columns) % columns]


def nearest(value):
    return math.floor(value + Fraction(1, 2))


def zstd(data):
    """From a pipe, so the frame does not state its size, and asks for a window of 128 MiB."""
    return subprocess.run(["zstd", "--long=27"], input=data, capture_output=True, check=True).stdout


@FORMATS
def test_a_zstandard_layer_is_read(studio, name):
    path = map_scene(studio, name, tmx(packed(zstd(NUMBERS.tobytes()), "zstd")))
    assert (studio.frame(path) == picture_of(GRID)).all()


@FORMATS
def test_the_chunks_of_an_infinite_map_may_be_in_zstandard(studio, name):
    data = base64.b64encode(zstd(struct.pack("<2i", 2, 5))).decode()
    text = tmx(layer(f'<chunk x="-15" y="1" width="2" height="1">{data}</chunk>',
                     'encoding="base64" compression="zstd"'), more='infinite="1"')
    if name == "m.tmj":
        tree = json_of(ElementTree.fromstring(text.replace(data, "0")))
        tree["layers"][0]["chunks"][0]["data"] = data
        text = json.dumps(tree)
    assert (studio.frame(scene(studio, name, text)) == picture_of([[-1] * 3, [-1, 1, 4]])).all()


@pytest.mark.parametrize("size, cut, cause", [
    (20, None, "is too short"), (1 << 24, None, "is too long"), (24, -3, "is damaged")])
def test_a_wrong_zstandard_layer_is_refused(studio, size, cut, cause):
    text = tmx(packed(zstd(bytes(size))[:cut], "zstd"))
    assert cause in studio.refusal("check", scene(studio, "m.tmx", text))


@FORMATS
@pytest.mark.parametrize("seconds", [0, Fraction("1.3"), DAY_900 + Fraction("5.7")])
def test_a_layer_scrolls_by_its_parallax_factor_times_that_of_its_group(studio, name, seconds):
    text = tmx('<group parallaxx="0.5" parallaxy="-2">'
               + layer(more='parallaxx="0.246914" parallaxy="0.7"') + "</group>",
               more='parallaxoriginx="18" parallaxoriginy="12"')
    path = map_scene(studio, name, text, "velocity = -70.5, 3", "36x24")
    x, y = Fraction("-70.5") * Fraction("0.123457"), 3 * Fraction("-1.4")
    expected = repeated(picture_of(GRID), nearest(x * seconds), nearest(y * seconds), 36, 24)
    assert (studio.frame(path, "--start", f"{seconds * 1000}ms") == expected).all()


def test_a_parallax_factor_beyond_1000_counts_as_1000(studio):
    frames = [studio.frame(scene(studio, "m.tmx", tmx(layer(more=f'parallaxx="{factor}"')),
                                 "velocity = -7, 0"), "--start", "1ms")
              for factor in ("1e300", "1000", "500")]
    assert (frames[0] == frames[1]).all() and (frames[0] != frames[2]).any()


def test_parallax_is_the_same_at_any_frame_rate(studio):
    path = scene(studio, "m.tmx", tmx(layer(more='parallaxx="0.37"')), "velocity = -91, 0")
    slow = np.array(studio.frames(path, "--refresh", 20, "--frames", 6))
    fast = np.array(studio.frames(path, "--refresh", 60, "--frames", 18))
    assert (slow == fast[::3]).all() and (slow[0] != slow[1]).any()


@FORMATS
@pytest.mark.parametrize("scale", [1, 3])
def test_parallax_moves_a_layer_by_the_distance_from_its_origin_to_the_scenes_centre(
        studio, name, scale):
    """The centre is 16, 8 from the origin. The infinite map starts at -64, 0 in Tiled."""
    text = tmx(layer('<chunk x="-16" y="0" width="3" height="2">1,2,3,4,0,6</chunk>',
                     more='parallaxx="0.75" parallaxy="0.5"'),
               more='infinite="1" parallaxoriginx="-62" parallaxoriginy="3"')
    keys = f"size = {64 * scale}x{64 * scale}\nfilter = nearest\nposition = {2 * scale}, {scale}"
    frame = studio.frame(map_scene(studio, name, text, keys, f"{40 * scale}x{24 * scale}"))
    assert (frame == placed(picture_of(GRID), 6, 5, 40, 24).repeat(scale, 0).repeat(scale, 1)).all()


@FORMATS
@pytest.mark.parametrize("scale, seconds", [(1, 0), (1, 3), (2, 3), (2, DAY_900 + 1)])
def test_a_repeating_image_repeats_evenly_in_a_map_that_scrolls(studio, name, scale, seconds):
    text = tmx('<group offsetx="2">' + cloud('repeatx="1" repeaty="1" offsetx="0" offsety="-7"')
               + "</group>")
    keys = f"velocity = -7, 11\nsize = {12 * scale}x{8 * scale}\nfilter = nearest"
    frame = studio.frame(map_scene(studio, name, text, keys, "50x40"), "--start", f"{seconds}s")
    assert (frame == repeated(CLOUD.repeat(scale, 0).repeat(scale, 1), 2 * scale - 7 * seconds,
                              11 * seconds - 7 * scale, 50, 40)).all()


def test_a_repeating_image_that_is_stretched_unevenly_scrolls_without_a_jump(studio):
    text = tmx(cloud('repeatx="1" parallaxx="0.5"'), more='parallaxoriginx="12"')
    path = scene(studio, "m.tmx", text, "velocity = -120, 0\nsize = 17x8", "34x3")
    frames = np.array(studio.frames(path, "--refresh", 60, "--frames", 100))
    assert (frames[1:, :, :-1] == frames[:-1, :, 1:]).all() and frames.any(axis=3).all()


def test_a_repeating_image_fills_a_still_map_and_no_more(studio):
    path = scene(studio, "m.tmx", tmx(cloud('repeatx="1" offsety="7"')), "position = 2, 1", "20x14")
    assert (studio.frame(path) == placed(repeated(CLOUD, 0, 0, 12, 3), 2, 8, 20, 14)).all()


@FORMATS
@pytest.mark.parametrize("x, y", [(5, 3), (-2, -3)])
def test_a_layer_with_an_offset_is_not_cut_at_the_maps_edge(studio, name, x, y):
    text = tmx(f'<group offsetx="{x}">' + layer(more=f'offsety="{y}"') + "</group>")
    frame = studio.frame(map_scene(studio, name, text, "position = 4, 4", "24x18"))
    assert (frame == placed(picture_of(GRID), 4 + x, 4 + y, 24, 18)).all()


def test_a_map_that_scrolls_across_is_not_cut_at_its_bottom(studio):
    path = scene(studio, "m.tmx", tmx(layer(more='offsety="3"')), "velocity = 5, 0", "30x14")
    expected = placed(repeated(picture_of(GRID), 5, 0, 30, 8), 0, 3, 30, 14)
    assert (studio.frame(path, "--start", "1s") == expected).all()


def test_a_tile_larger_than_its_cell_is_not_cut_at_the_maps_edge(studio):
    text = tmx(layer("1", size=(1, 1)), LARGE, (1, 1))
    frame = studio.frame(scene(studio, "m.tmx", text, "position = 3, 0"))
    assert (frame == placed(np.hstack(TILES)[1:4, 1:8], 2, 2, 12, 8)).all()


@FORMATS
@pytest.mark.parametrize("more, x, y", [('x="6" y="2"', 6, 2), ('x="6" y="2" offsetx="1"', 1, 0)])
def test_an_old_image_layer_is_placed_by_x_and_y(studio, name, more, x, y):
    frame = studio.frame(map_scene(studio, name, tmx(cloud(more))))
    assert (frame == placed(CLOUD, x, y, 12, 8)).all()


def test_offsets_look_as_in_tiled(studio):
    text = tmx(layer(more='offsetx="5" offsety="3"') + cloud('x="2" y="1"'))
    assert_like_tiled(studio, studio.write(text, "m.tmx"))


@FORMATS
@pytest.mark.parametrize("colour, shown",
                         [("#3366aa", (51, 102, 170)), ("#80ff6600", (128, 51, 0))])
@pytest.mark.parametrize("keys, width, height", [
    ("", 12, 8), ("size = 301x7", 301, 7), ("velocity = 9, 0", 400, 8)])
def test_the_background_colour_fills_the_map(studio, name, colour, shown, keys, width, height):
    text = tmx("", more=f'backgroundcolor="{colour}"')
    path = map_scene(studio, name, text, f"background = on\n{keys}", "400x10")
    expected = placed(np.full((height, width, 3), shown, np.uint8), 0, 0, 400, 10)
    assert (studio.frame(path, "--start", "1s") == expected).all()


@pytest.mark.parametrize("key, empty_cell, pointed_out", [
    ("", 0, True), ("background = off", 0, False), ("background = on", 255, False)])
def test_the_background_colour_is_drawn_on_request_and_else_pointed_out(
        studio, key, empty_cell, pointed_out):
    path = scene(studio, "m.tmx", tmx(layer(), more='backgroundcolor="#ffffff"'), key)
    expected = picture_of(GRID)
    expected[4:, 4:8] = empty_cell
    assert (studio.frame(path) == expected).all()
    assert (b"add background = on" in studio.run("check", path).stderr) == pointed_out
