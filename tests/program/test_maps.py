"""Tile maps: our own against arithmetic, and Tiled's against Tiled."""

import gzip
import json
import os
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from tiled import (GRID, LARGE, NUMBERS, TILES, TILESET, assert_like_tiled, layer, packed,
                   picture_of, scene, tmx)

ACROSS, DOWN = 1 << 31, 1 << 30


@pytest.fixture(autouse=True)
def sheet(studio):
    studio.save("tiles.png", Image.fromarray(np.hstack(TILES)))


def tmj(data, size=(3, 2)):
    cells = dict(width=size[0], height=size[1])
    return json.dumps(dict(
        cells, tilewidth=4, tileheight=4, layers=[dict(cells, type="tilelayer", data=data)],
        tilesets=[dict(firstgid=1, tilewidth=4, tileheight=4, image="tiles.png")]), indent=1)


FORMS = {
    "plain.csv": "0,1,2\n3,-1,5\n",
    "excel.csv": '\ufeffsep=;\r\n0;"1";2,0;;\r\n\r\n3;; 5;;\r\n;;;;\r\n',
    "numpy.csv": "0.00e+00,1.00e+00,2E+00\n0.3e1,-1.00e+00,5.00e+00\n",
    "tabs.csv": "# a field\r0\t1\t2\r3\t\t5",
    "csv.tmx": tmx(layer()),
    "xml.tmx": tmx(layer("".join(f'<tile gid="{n}"/>' if n else "<tile/>" for n in NUMBERS), "")),
    "base64.tmx": tmx(packed(NUMBERS.tobytes(), "")),
    "zlib.tmx": tmx(packed(zlib.compress(NUMBERS.tobytes()), "zlib")),
    "gzip.tmx": tmx(packed(gzip.compress(NUMBERS.tobytes()), "gzip")),
    "array.tmj": "\ufeff" + tmj(NUMBERS.tolist()),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_map_gives_the_same_picture(studio, name):
    assert (studio.frame(scene(studio, name, FORMS[name])) == picture_of(GRID)).all()


@pytest.mark.parametrize("width, height", [(100, 37), (7, 5), (2, 1)])
def test_a_stretched_map_has_no_seams(studio, width, height):
    colours = TILES[:, 0, 0]
    studio.save("tiles.png", Image.fromarray(colours[None].repeat(4, 0).repeat(4, 1)))
    frame = studio.frame(scene(studio, "m.csv", "0,1,2\n3,4,5", "size = fill", f"{width}x{height}"))
    expected = (colours.reshape(2, 3, 3).repeat(np.diff(np.arange(3) * height // 2), 0)
                .repeat(np.diff(np.arange(4) * width // 3), 1))
    assert (frame == expected).all()


@pytest.mark.parametrize("seconds", [0, 1, 900 * 86400 + 5])
def test_a_moving_map_repeats_exactly(studio, seconds):
    name = scene(studio, "m.csv", FORMS["plain.csv"], "velocity = -7, 3", "36x24")
    expected = np.roll(np.tile(picture_of(GRID), (3, 3, 1)), (3 * seconds, -7 * seconds), (0, 1))
    assert (studio.frame(name, "--start", f"{seconds}s") == expected).all()


@pytest.mark.parametrize("kind, copies", [("csv", 1), ("tmx", 2)])
def test_a_panorama_loads_with_no_needless_copy_of_its_picture(studio, kind, copies):
    photo = np.random.default_rng(1).integers(0, 256, (256, 1024, 3), np.uint8)  # 1 MiB in memory
    studio.save("photo.png", Image.fromarray(photo))
    studio.write("0", "m.csv")
    studio.write('<map width="1" height="1" tilewidth="1024" tileheight="256">'
                 '<imagelayer><image source="photo.png"/></imagelayer></map>', "m.tmx")
    tiles = "tiles = photo\n[image photo]\nfile = photo.png" if kind == "csv" else ""
    name = studio.write("[scene]\nsize = 300x256\n"
                        f"[map m]\nfile = m.{kind}\nvelocity = -100, 0\n{tiles}")
    frame = studio.frame(name, "--start", "9s", "--max-memory", f"{copies * 1024 + 900}K")
    assert (frame == np.roll(photo, -900, 1)[:, :300]).all()


@pytest.mark.parametrize("start_ms", [0, 900 * 86400 * 1000])
def test_tiles_are_animated_by_the_scenes_time(studio, start_ms):
    tileset = TILESET.format('<tile id="0"><animation><frame tileid="4" duration="30"/>'
                             '<frame tileid="2" duration="40"/></animation></tile>')
    name = scene(studio, "m.tmx", tmx(layer(), tileset))
    frames = studio.frames(name, "--start", f"{start_ms}ms", "--refresh", 100, "--frames", 15)
    shown = [4 if (start_ms + 10 * k) % 70 < 30 else 2 for k in range(15)]
    assert (np.array(frames)[:, :4, :4] == TILES[shown]).all()


def test_the_largest_map_loads_in_little_memory(studio):
    size = (4096, 4096)
    data = zlib.compress(bytes(4 * 4096 * 4096 - 4) + b"\3\0\0\0", 1)
    name = scene(studio, "m.tmx", tmx(packed(data, "zlib", size), size=size),
                 "anchor = bottom-right")
    studio.output("check", name, "--max-memory", "80M")
    assert (studio.frame(name) == picture_of([[-1, -1, -1], [-1, -1, 2]])).all()


REFUSALS = {
    "word.csv": ("0,1\n\n2,x\n", 'word.csv:3: column 2: "x" is not a tile'),
    "half.csv": ("0,1.5e0\n", '"1.5e0" is not a tile'),
    "error.csv": ("#N/A,1\n2,3\n", '"#N/A" is not a tile'),
    "type.tmj": (tmj([1] * 6).replace("tilelayer", "Tiles"), 'type is "Tiles"'),
    "high.csv": ("0,6\n", "no tile 6; the image has 0 to 5"),
    "short.csv": ("0,1\n2\n", "short.csv:2: this row ends after 1 of the 2"),
    "wide.csv": ("0," * 4097, "4096 cells a side"),
    "utf16.csv": ("0,1".encode("utf-16"), "not UTF-8"),
    "wide.tmx": (tmx("", size=(4097, 1)), "4096 cells a side"),
    "iso.tmx": (tmx("").replace("orthogonal", "isometric"), "isometric, and only orthogonal"),
    "lz4.tmx": (tmx(packed(b"", "lz4")), "lz4 are not read; in Tiled"),
    "bomb.tmx": (tmx(packed(zlib.compress(bytes(1 << 24)), "zlib")), "too long"),
    "entity.tmx": ('<!DOCTYPE map [<!ENTITY a "aa">]>' + tmx(""), "entities"),
    "deep.tmx": (tmx("<group>" * 9999 + "</group>" * 9999), "nested over"),
    "cut.tmx": (tmx(layer())[:-9], "cut off"),
    "cut.tmj": (tmj([1] * 6)[:-9], "cut off"),
    "few.tmj": (tmj([1] * 5), "too short"),
    "cycle.tmx": (tmx('<objectgroup><object template="t.tx"/></objectgroup>'), "itself made"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_wrong_map_is_refused_with_the_cause(studio, name):
    studio.write('<template><object template="t.tx"/></template>', "t.tx")
    assert REFUSALS[name][1] in studio.refusal("check", scene(studio, name, REFUSALS[name][0]))


FLIPPED = layer(",".join(str(n << 29 | n % 3 + 1) for n in range(8)), size=(4, 2))
FEATURES = {
    "flips": tmx(FLIPPED, size=(4, 2)),
    **{order: tmx(FLIPPED, LARGE, (4, 2), f'renderorder="{order}"')
       for order in ("right-down", "right-up", "left-down", "left-up")},
    "groups": tmx(layer() + '<group opacity="0.5" tintcolor="#ff8040">'
                  + layer("6,5,4,3,2,1", more='opacity="0.8" tintcolor="#80ffff"')
                  + '</group><group visible="0">' + layer("1,1,1,1,1,1") + "</group>"),
    "objects": tmx(f'''<objectgroup><object gid="{ACROSS | 2}" x="2" y="9" width="8" height="8"/>
        <object gid="1" x="1" y="5" width="4" height="4"/>
        <object gid="{DOWN | 3}" x="10" y="3" width="8" height="4" rotation="90"/>
        </objectgroup>''', size=(5, 5)),
    "chunks": tmx(layer('<chunk x="-16" y="16" width="2" height="1">1,2</chunk>'
                        '<chunk x="4" y="0" width="1" height="2">3,4</chunk>'),
                  more='infinite="1"'),
}


@pytest.mark.parametrize("feature", FEATURES)
def test_a_map_of_our_own_looks_as_in_tiled(studio, feature):
    assert_like_tiled(studio, studio.write(FEATURES[feature], "m.tmx"))


def test_a_templates_tile_counts_in_its_own_tileset(studio):
    studio.write(TILESET.format("").replace('firstgid="1"', ""), "t.tsx")
    studio.write('<template><tileset firstgid="3" source="../t.tsx"/>'
                 '<object gid="7" width="4" height="4"/></template>', "things/t.tx")
    text = tmx('<objectgroup><object template="things/t.tx" x="4" y="8"/></objectgroup>')
    frame = studio.frame(scene(studio, "m.tmx", text))
    assert (frame == picture_of([[-1, -1, -1], [-1, 4, -1]])).all()


def sample(name):
    if "KMSPRITE_SAMPLES" not in os.environ:
        pytest.skip("KMSPRITE_SAMPLES is not set")
    return Path(os.environ["KMSPRITE_SAMPLES"]).resolve() / "maps" / name


@pytest.mark.parametrize("name", ["tiled/desert.tmx", "tiled/desert.tmj"] + [
    f"pytiled/{folder}/map.{extension}" for extension in ("tmx", "json")
    for folder in ("layer_tests/b64", "layer_tests/b64_gzip", "map_tests/embedded_tileset")])
def test_a_sample_looks_as_in_tiled(studio, name):
    assert_like_tiled(studio, sample(name), ["Object Layer 1"])


@pytest.mark.parametrize("extension", ["tmx", "json"])
def test_an_infinite_sample_looks_as_in_tiled(studio, extension):
    assert_like_tiled(studio, sample(f"pytiled/layer_tests/infinite_map/map.{extension}"))


@pytest.mark.parametrize("extension", ["tmx", "json"])
def test_a_sample_with_every_kind_of_layer_looks_as_in_tiled(studio, extension):
    """Tiled 1.8 does not repeat the images of a JSON map, so it draws the TMX for both."""
    path = sample(f"pytiled/layer_tests/all_layer_types/map.{extension}")
    assert_like_tiled(studio, path, ["Object Layer 1"], path.with_suffix(".tmx"), (256, 192))


@pytest.mark.parametrize("extension", ["tmx", "tmj"])
def test_a_sample_with_objects_looks_as_in_tiled_without_its_shapes(studio, extension):
    path = sample(f"tiled/orthogonal-outside.{extension}")
    tree = ElementTree.parse(path.with_suffix(".tmx"))
    for group in tree.iter("objectgroup"):
        group[:] = group.findall("object[@gid]")
    for image in tree.iter("image"):
        image.set("source", str(path.parent / image.get("source")))
    tree.write(studio.folder / "bare.tmx")
    assert_like_tiled(studio, path, twin="bare.tmx")


def test_a_sample_exported_as_csv_looks_like_its_map(studio):
    expected = studio.frame(scene(studio, str(sample("tiled/desert.tmx")), None, "", "1280x1280"))
    name = studio.write(f"""[scene]
        size = 1280x1280
        [image sand]
        file = {sample("tiled/tmw_desert_spacing.png")}
        frame-size = 32x32
        margin = 1
        spacing = 1
        [map m]
        file = {sample("tiled/desert.csv")}
        tiles = sand""")
    assert (studio.frame(name) == expected).all()
