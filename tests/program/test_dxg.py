"""DelphiX picture lists: files that are built here, and a public sample."""

import io
import os
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from studio import BLACK, BLUE, GREEN, RED, WHITE

NOISE = Image.fromarray(np.random.default_rng(1).integers(1, 255, (7, 11, 3), np.uint8))
BACKGROUND = (1, 2, 3)
RESOURCE_NAME = b"\xff\x0a\0DELPHIXPICTURECOLLECTION\0"


class Raw(bytes):
    """A value that is already encoded."""


def short(text):
    return bytes([len(text)]) + text.encode("latin-1")


def identifier(name):
    return Raw(b"\7" + short(name))


def value(it):
    if isinstance(it, Raw):
        return it
    if isinstance(it, bool):
        return b"\x09" if it else b"\x08"
    if isinstance(it, int):
        return struct.pack("<Bb", 2, it) if -128 <= it < 128 else struct.pack("<Bi", 4, it)
    if isinstance(it, str):
        return b"\6" + short(it)
    if isinstance(it, bytes):
        return struct.pack("<BI", 10, len(it)) + it
    return b"\x0e" + b"".join(b"\1" + properties(item) for item in it) + b"\0"


def properties(pairs):
    return b"".join(short(name) + value(it) for name, it in pairs.items()) + b"\0"


def dxg(*items, table=bytes(1024), kind="TPictureCollectionComponent"):
    stream = (b"TPF0" + short(kind) + short("")
              + properties({"List.ColorTable": table, "List": list(items)}) + b"\0")
    return RESOURCE_NAME + struct.pack("<HI", 0x1030, len(stream)) + stream


def encoded(picture, kind):
    file = io.BytesIO()
    picture.save(file, kind)
    return file.getvalue()


def item(picture=NOISE, graphic=None, **others):
    return {"Picture.Data": graphic or short("TDIB") + encoded(picture, "bmp")[14:], **others}


def scene(studio, file, keys="", frame=0):
    if isinstance(file, bytes):
        file = studio.write(file, "a.dxg")
    return studio.write(f"[scene]\nbackground = #010203\n[image a]\nfile = {file}\n{keys}\n"
                        f"[sprite a]\nimage = a\nframes = {frame}\n")


def shown(studio, file, size, keys="", frame=0):
    return studio.frame(scene(studio, file, keys, frame), "--size", "%dx%d" % size)


def row_of(*colours):
    return Image.fromarray(np.array([colours], np.uint8))


@pytest.mark.parametrize("mode", ["1", "P", "RGB"])
def test_a_dib_of_any_depth_has_its_pixels(studio, mode):
    picture = NOISE.convert(mode)
    assert (shown(studio, dxg(item(picture, Transparent=False)), NOISE.size)
            == picture.convert("RGB")).all()


def test_a_dib_with_bit_fields_has_its_pixels(studio):
    dib = struct.pack("<IiiHHI20x3I2H", 40, 2, 1, 1, 16, 3, 0xf800, 0x7e0, 0x1f, 0x7e0, 0x1f)
    assert (shown(studio, dxg(item(graphic=short("TDIB") + dib)), (2, 1)) == [GREEN, BLUE]).all()


@pytest.mark.parametrize("name, kind, counted", [
    ("TBitmap", "bmp", True), ("TPngImage", "png", False), ("TJPEGImage", "jpeg", True)])
def test_other_graphic_classes_give_what_their_file_does(studio, name, kind, counted):
    data = encoded(NOISE, kind)
    graphic = short(name) + struct.pack("<I", len(data)) * counted + data
    assert (shown(studio, dxg(item(graphic=graphic, Transparent=False)), NOISE.size)
            == shown(studio, studio.write(data, "plain"), NOISE.size)).all()


@pytest.mark.parametrize("keys, frame, box, count", [
    ("", 4, (4, 4, 7, 6), 6),
    ("frame-count = 5", 4, (4, 4, 7, 6), 5),
    ("columns = 2", 2, (0, 4, 3, 6), 4),
    ("spacing = 3", 3, (6, 5, 9, 7), 4),
    ("frame-size = 5x3", 3, (5, 3, 10, 6), 4),
])
def test_the_pattern_cuts_the_frames_unless_the_scene_does(studio, keys, frame, box, count):
    file = dxg(item(PatternWidth=3, PatternHeight=2, SkipWidth=1, SkipHeight=2))
    assert (shown(studio, file, NOISE.crop(box).size, keys, frame) == NOISE.crop(box)).all()
    assert f" {count} pictures" in studio.output("check", "scene.ini").decode()


def test_size_scales_each_pattern(studio):
    file = dxg(item(row_of(RED, GREEN), PatternWidth=1))
    assert (shown(studio, file, (4, 4), "size = 4x4", 1) == GREEN).all()


COLOURS = [BLACK, RED, BLUE, WHITE]


@pytest.mark.parametrize("given, keys, clear", [
    ({}, "", BLACK),
    ({"Transparent": False}, "", None),
    ({"TransparentColor": identifier("clBlue")}, "", BLUE),
    ({"TransparentColor": identifier("clNone")}, "", None),
    ({"TransparentColor": 0x0000ff}, "", RED),
    ({"TransparentColor": 0x02ff0000}, "", BLUE),
    ({"TransparentColor": 0x01000001}, "", RED),
    ({"TransparentColor": identifier("clBtnFace")}, "key = white", WHITE),
])
def test_the_transparent_colour_is_the_key_unless_the_scene_has_one(studio, given, keys, clear):
    file = dxg(item(row_of(*COLOURS), **given), table=bytes(4) + b"\0\0\xff\0")
    assert (shown(studio, file, (4, 1), keys)
            == [BACKGROUND if it == clear else it for it in COLOURS]).all()


def test_a_palette_index_is_one_of_the_picture_s_own_palette(studio):
    picture = Image.frombytes("P", (2, 1), b"\0\1")
    picture.putpalette(RED + BLUE)
    file = dxg(item(picture, TransparentColor=0x01000001))
    assert (shown(studio, file, (2, 1)) == [RED, BACKGROUND]).all()


NAMED = dxg(item(row_of(RED), Name="Ship"), item(row_of(GREEN), Name="Tür"),
            item(row_of(BLUE), Name=Raw(b"\x12\2\0\0\0" + "星é".encode("utf-16-le"))),
            item(row_of(WHITE), Name="ship"))


@pytest.mark.parametrize("name, colour", [(None, RED), ("1", GREEN), ("Tür", GREEN), ("星é", BLUE),
                                          ("ship", WHITE), ("SHIP", RED)])
def test_a_picture_is_chosen_by_name_or_number(studio, name, colour):
    assert (shown(studio, NAMED, (1, 1), f"picture = {name}" if name else "") == colour).all()


@pytest.mark.parametrize("name", ["boat", "4", "-1"])
def test_a_wrong_name_is_answered_with_the_names(studio, name):
    message = studio.refusal("check", scene(studio, NAMED, f"picture = {name}"))
    assert "0 to 3" in message and "Ship, Tür, 星é, ship" in message


def test_picture_has_no_effect_on_another_file(studio):
    result = studio.run("check", scene(studio, "red.png", "picture = 1"))
    assert b'"picture" has no effect' in result.stderr


def test_properties_of_later_versions_are_passed_over(studio):
    others = dict(Style=Raw(b"\x0b" + short("bold") + b"\0"), Scale=Raw(b"\5" + bytes(10)),
                  Lines=Raw(b"\1" + value("a") + value(300) + b"\0"), Parts=[{"Name": "part"}])
    assert (shown(studio, dxg({**others, **item()}), NOISE.size) == NOISE).all()


@pytest.mark.parametrize("file, cause", [
    (dxg(item())[:20], "cut off"),
    (dxg(item())[:-40], "cut off"),
    (dxg(), "is empty"),
    (dxg({"Name": "blank"}), 'picture "blank": it is empty'),
    (dxg(item(), kind="TWaveCollectionComponent"), "holds a TWaveCollectionComponent"),
    (dxg(item(graphic=short("TMetafile") + b"data")), "is a TMetafile"),
    (dxg(item(graphic=item()["Picture.Data"][:-9])), "cut off"),
    (dxg(item(Deep=Raw(b"\1" * 100000))), "nested too deeply"),
    (dxg(item(Odd=Raw(b"\x63"))), "unknown type"),
    (dxg(item(PatternWidth=-4)), "PatternWidth that is not valid"),
    (dxg(item(PatternWidth=12)), "pattern of 12x7 does not fit"),
    (dxg(item(TransparentColor=identifier("clBtnFace"))), "clBtnFace, depends on the Windows"),
    (dxg(item(TransparentColor=-0xfffff1)), "$FF00000F, depends on the Windows"),
    (dxg(item(TransparentColor=0x01000100)), "entry 256"),
    (b"\xff\x0a\0\x50\x5c\x08\x08\x02\x01\0", "JPEG XL"),
], ids=lambda it: it if isinstance(it, str) else "")
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(studio, file, cause):
    assert cause in studio.refusal("check", scene(studio, file))


@pytest.mark.skipif("KMSPRITE_SAMPLES" not in os.environ, reason="KMSPRITE_SAMPLES is not set")
def test_the_sample_s_22_pictures_have_their_patterns_and_keys(studio):
    path = Path(os.environ["KMSPRITE_SAMPLES"]).resolve() / "dxg/Graphics.dxg"
    pattern_widths = {0: 32, 1: 48, 5: 48, 6: 48, 9: 32, 11: 48}
    parts = path.read_bytes().split(short("Picture.Data"))[1:]
    assert len(parts) == 22
    for number, part in enumerate(parts):
        data = part[10:] if part[5:].startswith(short("TDIB")) else part[17:]
        pixels = np.array(Image.open(io.BytesIO(data)).convert("RGB"))
        pixels[(pixels == BLACK).all(axis=2)] = BACKGROUND
        width = pattern_widths.get(number, pixels.shape[1])
        last = pixels.shape[1] // width - 1
        assert (shown(studio, path, (width, len(pixels)), f"picture = {number}", last)
                == pixels[:, last * width:][:, :width]).all()
        assert f" {last + 1} picture" in studio.output("check", "scene.ini").decode()
