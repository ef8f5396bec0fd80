"""Picture files and sheets: the public samples, and small files of our own."""

import configparser
import csv
import hashlib
import json
import os
import re
import resource
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from studio import BLUE, GREEN, RED, box_of

SAMPLES = Path(os.environ.get("KMSPRITE_SAMPLES", ""))
NOISE = Image.fromarray(np.random.default_rng(1).integers(0, 256, (6, 9, 3), np.uint8))


def table(name):
    with open(SAMPLES / name) as file:
        return list(csv.reader(file, delimiter="\t"))[1:]


def samples(*prefixes, suffix=""):
    if "KMSPRITE_SAMPLES" not in os.environ:
        return [pytest.param(None, marks=pytest.mark.skip(reason="KMSPRITE_SAMPLES is not set"))]
    return [pytest.param(row, id=row[0]) for row in table("expected.tsv")
            if row[0].startswith(prefixes) and row[0].endswith(suffix)]


def scene(studio, file, size=(9, 6), image="", sprite="", background="black"):
    return studio.write(f"[scene]\nbackground = {background}\nsize = {size[0]}x{size[1]}\n"
                        f"[image a]\nfile = {file}\n{image}\n[sprite a]\nimage = a\n{sprite}\n")


def shown(studio, file, size=(9, 6), image="", frame=0, background="black"):
    name = scene(studio, file, size, image, f"frames = {frame}", background)
    return studio.frame(name, "--size", "%dx%d" % size).astype(int)


def distance(studio, file, expected, **options):
    """The most that a channel differs from the expected picture, over black and over white."""
    def over(colour):
        wanted = Image.alpha_composite(Image.new("RGBA", expected.size, colour),
                                       expected.convert("RGBA")).convert("RGB")
        return abs(shown(studio, file, expected.size, background=colour, **options) - wanted).max()
    return max(over("black"), over("white"))


def pixel_hash(rgba):
    rgba = np.array(rgba, np.uint8)
    rgba[rgba[..., 3] == 0] = 0
    return hashlib.sha256(rgba.tobytes()).hexdigest()


@pytest.mark.parametrize("row", samples("png/", "sheets/", suffix=".png"))
def test_a_sample_png_has_its_published_pixels(studio, row):
    path, size = SAMPLES / row[0], (int(row[1]), int(row[2]))
    dark, light = (shown(studio, path, size, background=colour) for colour in ("black", "white"))
    alpha = 255 - (light - dark)[..., 0]
    if np.isin(alpha, (0, 255)).all():
        assert pixel_hash(np.dstack([dark, alpha])) == row[4]
    else:  # blending loses the straight colours
        expected = Image.open(path).convert("RGBA")
        assert pixel_hash(expected) == row[4]
        assert distance(studio, path, expected) <= 1


@pytest.mark.parametrize("row", samples("bmp/"))
def test_a_sample_bmp_looks_like_its_reference(studio, row):
    if Path(row[0]).stem in ("rgb24jpeg", "rgb24png", "pal1huffmsb", "rgba64"):
        assert "save it as PNG" in studio.refusal("check", SAMPLES / row[0])
        return
    references = dict(table("bmp/references.tsv"))[row[0].removeprefix("bmp/")].split()
    assert min(distance(studio, SAMPLES / row[0], Image.open(SAMPLES / "bmp" / name))
               for name in references) <= (row[4] == "-" or "rgba" in row[0])


@pytest.mark.parametrize("row", samples("jpeg/"))
def test_a_sample_jpeg_looks_as_pillow_shows_it(studio, row):
    expected = ImageOps.exif_transpose(Image.open(SAMPLES / row[0])).convert("RGB")
    assert abs(shown(studio, SAMPLES / row[0], expected.size) - expected).max() <= 1


def gif_frame(path, number):
    """Pillow paints what no patch has covered yet; browsers and the GIF suite leave it clear."""
    gif = Image.open(path)
    covered = Image.new("1", gif.size)
    for frame in range(number + 1):
        gif.seek(frame)
        covered.paste(1, gif.dispose_extent)
    return Image.composite(gif.convert("RGBA"), Image.new("RGBA", gif.size), covered)


@pytest.mark.parametrize("row", samples("gif/"))
def test_a_sample_gif_has_its_frames(studio, row):
    path, size = SAMPLES / row[0], (int(row[1]), int(row[2]))
    if max(size) > 16384:
        assert "16384 pixels a side" in studio.refusal("check", path)
        return
    assert f" {row[3]} picture" in studio.output("check", path).decode()
    notes = configparser.ConfigParser()
    notes.read(path.with_suffix(".conf"))
    for frame in range(int(row[3])):
        if notes.sections():
            pixels = (path.parent / notes[f"frame{frame}"]["pixels"]).read_bytes()
            expected = Image.frombytes("RGBA", size, pixels)
        else:
            expected = gif_frame(path, frame)
        assert distance(studio, path, expected, frame=frame) == 0


@pytest.mark.parametrize("row", samples("sheets/", suffix=".json"))
def test_a_sample_sheet_has_its_frames(studio, row):
    path = SAMPLES / row[0]
    frames = json.loads(path.read_bytes())["frames"]
    for number, frame in enumerate(frames.values() if isinstance(frames, dict) else frames):
        x, y, w, h = (frame["frame"][key] for key in "xywh")
        box, angle = ((x, y, x + h, y + w), 90) if frame["rotated"] else ((x, y, x + w, y + h), 0)
        part = Image.open(path.with_suffix(".png")).convert("RGBA").crop(box)
        whole = Image.new("RGBA", (frame["sourceSize"]["w"], frame["sourceSize"]["h"]))
        whole.paste(part.rotate(angle, expand=True), [frame["spriteSourceSize"][k] for k in "xy"])
        assert distance(studio, path, whole, frame=number) <= 1


@pytest.mark.parametrize("kind, mode", [("bmp", "1"), ("bmp", "P"), ("bmp", "RGB"), ("gif", "P"),
                                        ("png", "RGB"), ("jpg", "L"), ("jpg", "CMYK")])
def test_a_format_is_known_by_content_and_refused_when_cut_off(studio, kind, mode):
    studio.save(f"a.{kind}", NOISE.convert(mode))
    data = (studio.folder / f"a.{kind}").read_bytes()
    expected = Image.open(studio.folder / f"a.{kind}")
    assert distance(studio, studio.write(data, "a.art"), expected) <= (kind == "jpg")
    end = data.index(b"IEND") - 12 if kind == "png" else len(data)  # of the pixels
    assert "cut off" in studio.refusal("check", studio.write(data[:end - 5], "a.art"))


@pytest.mark.parametrize("order, mark", [("<", b"II"), (">", b"MM")])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_set_upright(studio, order, mark, orientation):
    tiff = mark + struct.pack(order + "HIHHHIHHI", 42, 8, 1, 0x112, 3, 1, orientation, 0, 0)
    NOISE.save(studio.folder / "a.jpg", exif=b"Exif\0\0" + tiff)
    expected = ImageOps.exif_transpose(Image.open(studio.folder / "a.jpg"))
    assert distance(studio, "a.jpg", expected) <= 1


def test_a_photo_that_is_shrunk_needs_little_memory(studio):
    studio.block("a.jpg", RED, (2000, 2000))
    studio.output("check", scene(studio, "a.jpg", image="size = fill"), "--max-memory", "1M")


def test_gif_frames_keep_their_own_times(studio):
    first, *rest = (Image.new("RGB", (9, 6), colour) for colour in (RED, GREEN, BLUE))
    first.save(studio.folder / "a.gif", save_all=True, append_images=rest, duration=[50, 0, 10])
    frames = studio.frames(scene(studio, "a.gif"), "--size", "9x6", "--frames", 16)
    assert [tuple(frame[0, 0]) for frame in frames] == [RED] * 3 + [GREEN] * 6 + [BLUE] * 6 + [RED]


@pytest.mark.parametrize("grid", ["frame-size = 3x3", "columns = 3\nframe-count = 5"])
def test_a_grid_is_cut_row_by_row(studio, grid):
    studio.save("a.png", NOISE)
    assert distance(studio, "a.png", NOISE.crop((3, 3, 6, 6)), image=grid, frame=4) == 0


@pytest.mark.parametrize("grid", ["frame-size = 10x3", "columns = 4", "margin = 1",
                                  "frame-size = 3x3\nframe-count = 7"])
def test_a_grid_that_does_not_fit_is_refused(studio, grid):
    studio.save("a.png", NOISE)
    assert "frame-size" in studio.refusal("check", scene(studio, "a.png", image=grid))


@pytest.mark.parametrize("side", [3, 17])
def test_scaling_shows_neither_the_key_nor_the_next_frame(studio, side):
    sheet = Image.new("RGB", (16, 8), GREEN)
    sheet.paste(BLUE, (8, 0, 16, 8))
    sheet.paste(RED, (3, 3, 8, 8))
    studio.save("a.bmp", sheet)
    keys = f"key = corner\ncolumns = 2\nsize = {side}x{side}"
    assert (shown(studio, "a.bmp", (side, side), keys, background="#ff0000") == RED).all()
    assert (shown(studio, "a.bmp", (side, side), keys, frame=1) == BLUE).all()


@pytest.mark.parametrize("first", [0, 1])
def test_numbered_files_run_up_to_the_first_gap(studio, first):
    for step, colour in ((0, RED), (1, GREEN), (3, BLUE)):
        studio.block(f"f{first + step:02}.bmp", colour)
    assert " 2 pictures" in studio.output("check", scene(studio, "f%02d.bmp")).decode()
    assert box_of(shown(studio, "f%02d.bmp", frame=1), GREEN) == (0, 0, 9, 6)
    studio.block(f"F{first + 2:02}.BMP", RED)
    assert f"F{first + 2:02}.BMP" in studio.refusal("check", "scene.ini")


@pytest.mark.parametrize("keys", ["", "size = 31x17", "size = 7x5"])
def test_a_trimmed_and_turned_frame_sits_where_the_whole_one_would(studio, keys):
    whole = Image.new("RGBA", (16, 12))
    whole.paste(NOISE, (5, 2))
    studio.save("whole.png", whole)
    studio.save("art/packed.png", NOISE.rotate(-90, expand=True))
    frame = {"frame": dict(x=0, y=0, w=9, h=6), "rotated": True,
             "spriteSourceSize": dict(x=5, y=2), "sourceSize": dict(w=16, h=12)}
    sheet = {"frames": [frame], "meta": {"image": "art\\packed.png"}}
    studio.write("\ufeff" + json.dumps(sheet), "a.json")
    assert (shown(studio, "a.json", (32, 20), keys)
            == shown(studio, "whole.png", (32, 20), keys)).all()


@pytest.mark.parametrize("sequence, order", [("tag", [1, 1, 0]), ("list", [1, 1, 1, 1, 0])])
def test_tags_and_animations_play_in_their_order_and_time(studio, sequence, order):
    studio.save("a.png", NOISE)
    frames = {name: {"frame": dict(x=x, y=0, w=1, h=1), "duration": 50 + 50 * x}
              for x, name in enumerate("ba")}
    tag = {"name": "tag", "from": 0, "to": 1, "direction": "reverse"}
    studio.write(json.dumps({"frames": frames, "animations": {"list": list("aab")},
                             "meta": {"frameTags": [tag]}}), "a.json")
    played = studio.frames(scene(studio, "a.json", sprite=f"frames = {sequence}"),
                           "--size", "9x6", "--frames", 3 * len(order))
    assert [tuple(it[0, 0]) for it in played[::3]] == [NOISE.getpixel((x, 0)) for x in order]


@pytest.mark.parametrize("start, name", [(b"0000ftypavif", "AVIF"), (b"II*\0", "TIFF"),
                                         (b"<?xml?>\n<svg/>", "SVG"), (b"8BPS", "PSD"),
                                         (b"\0\0\0\x18ftypheic", "HEIC")])
def test_a_format_that_is_not_read_is_named(studio, start, name):
    assert name in studio.refusal("check", studio.write(start, "a.png"))


def test_frames_by_the_million_are_refused_within_a_memory_cap(studio):
    studio.block("a.png", (0, 0, 0, 0), (2000, 2000))
    name = scene(studio, "a.png", image="frame-size = 1x1")
    sanitized = b"__asan_init" in Path(studio.run("--version").args[0]).read_bytes()
    if sanitized:  # which reserves terabytes of address space
        message = studio.refusal("check", name, "--max-memory", "256M")
    else:
        message = studio.refusal("check", name, preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_AS, (512 << 20, 512 << 20)))
    assert "over the limit of 256.0 MiB" in message


def needed_mebibytes(studio, name):
    summary = studio.output("check", name).decode()
    return float(re.search(r"needs ([0-9.]+) MiB of memory", summary)[1])


@pytest.mark.parametrize("kind", ["png", "jpg", "gif", "bmp", "webp"])
@pytest.mark.parametrize("keys", ["", "size = 700x300", "size = 1500x1500", "frame-size = 250x250",
                                  "key = corner"])
def test_check_tells_the_lowest_memory_limit_under_which_a_scene_loads(studio, kind, keys):
    studio.block(f"a.{kind}", RED, (1000, 750))
    name = scene(studio, f"a.{kind}", image=keys)
    needed = needed_mebibytes(studio, name)
    studio.frame(name, "--size", "9x6", "--max-memory", f"{needed}M")
    assert "raise --max-memory" in studio.refusal("check", name, "--max-memory",
                                                  f"{needed - 0.1:.1f}M")


def test_a_large_picture_is_not_held_twice_while_it_loads(studio):
    studio.block("a.jpg", RED, (4000, 3000))
    assert needed_mebibytes(studio, scene(studio, "a.jpg")) < 1.1 * 4000 * 3000 * 4 / 2**20


@pytest.mark.parametrize("kind", ["png", "jpg"])
@pytest.mark.parametrize("keys", ["", "size = 1500x1500", "frame-size = 250x250"])
def test_a_picture_that_cannot_fit_is_refused_before_it_is_decoded(studio, kind, keys):
    """Only decoding would find that the file is cut off."""
    studio.block(f"a.{kind}", RED, (1000, 750))
    name = scene(studio, f"a.{kind}", image=keys)
    needed = needed_mebibytes(studio, name)
    studio.write((studio.folder / f"a.{kind}").read_bytes()[:-100], f"a.{kind}")
    assert "cut off" in studio.refusal("check", name)
    assert f"need at least {needed} MiB" in studio.refusal("check", name, "--max-memory",
                                                           f"{needed - 0.1:.1f}M")


@pytest.mark.parametrize("limit, text", [(1000, "1000 bytes"), (4000, "3.9 KiB")])
def test_small_amounts_of_memory_are_given_in_small_units(studio, limit, text):
    studio.block("a.png", RED, (100, 100))
    message = studio.refusal("check", scene(studio, "a.png"), "--max-memory", limit)
    assert re.search(rf"need at least 47\.5 KiB of memory, over the limit of {text};", message)
