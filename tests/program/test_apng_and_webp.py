"""APNG and WebP, still and animated, and the orientation of both."""

import io
import itertools
import json
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

from picture_files import (chunk, distance, encoded, noise, refusal, scene, shown, tiff,
                           with_chunk)
from studio import BLUE, GREEN, RED

SIZE = (12, 10)
KEEP, CLEAR, RESTORE = range(3)
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2),
         (0, 1, 1, 2)]
PALETTE = np.array(noise(256, 1, 4, seed=9))[0]


def scanlines(samples, interlaced):
    passes = [samples[y::dy, x::dx] for x, y, dx, dy in ADAM7] if interlaced else [samples]
    return zlib.compress(b"".join(b"\0" + row.tobytes() for it in passes for row in it if row.size))


def apng(patches, kind="rgba", still=None, delay=(1, 10)):
    """Each patch is an RGBA picture, a place, a disposal and whether it is blended."""
    def pixels(picture):
        samples = np.array(picture)
        if kind == "palette":
            samples = samples[..., 0]
        return scanlines(samples.repeat(2, axis=2) if kind == "16 bits" else samples,
                         kind == "interlaced")

    header = (16 if kind == "16 bits" else 8, 3 if kind == "palette" else 6, 0, 0,
              kind == "interlaced")
    data = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">II5B", *SIZE, *header))
    data += chunk(b"acTL", struct.pack(">II", len(patches), 0))
    if kind == "palette":
        data += chunk(b"PLTE", PALETTE[:, :3].tobytes()) + chunk(b"tRNS", PALETTE[:, 3].tobytes())
    if still:
        data += chunk(b"IDAT", pixels(still))
    numbers = (struct.pack(">I", number) for number in itertools.count())
    for index, (picture, place, disposal, blend) in enumerate(patches):
        data += chunk(b"fcTL", next(numbers) + struct.pack(">4I2H2B", *picture.size, *place, *delay,
                                                           disposal, blend))
        for part in pixels(picture)[:7], pixels(picture)[7:]:
            data += chunk(b"fdAT", next(numbers) + part) if index or still else chunk(b"IDAT", part)
    return data + chunk(b"IEND")


def riff(kind, data):
    return kind + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)


def webp(patches):
    def small(*numbers):
        return b"".join(number.to_bytes(3, "little") for number in numbers)

    data = riff(b"VP8X", b"\x12\0\0\0" + small(SIZE[0] - 1, SIZE[1] - 1))
    data += riff(b"ANIM", b"\xff\xff\xff\xff\0\0")
    for picture, (x, y), disposal, blend in patches:
        data += riff(b"ANMF", small(x // 2, y // 2, picture.width - 1, picture.height - 1, 100)
                     + bytes([disposal | (not blend) << 1])
                     + encoded(picture, "WEBP", lossless=True)[12:])
    return riff(b"RIFF", b"WEBP" + data)


def composed(patches):
    canvas = Image.new("RGBA", SIZE)
    for picture, place, disposal, blend in patches:
        before = canvas.copy()
        (canvas.alpha_composite if blend else canvas.paste)(picture, place)
        yield canvas.copy()
        if disposal == CLEAR:
            canvas.paste(Image.new("RGBA", picture.size), place)
        elif disposal == RESTORE:
            canvas = before


def three_patches(disposal, blend):
    return [(noise(*SIZE, 4), (0, 0), KEEP, False), (noise(7, 5, 4, 2), (2, 4), disposal, blend),
            (noise(3, 6, 4, 3), (6, 0), KEEP, True)]


@pytest.mark.parametrize("blend", [False, True])
@pytest.mark.parametrize("write, disposal", [(apng, KEEP), (apng, CLEAR), (apng, RESTORE),
                                             (webp, KEEP), (webp, CLEAR)])
def test_patches_are_blended_and_disposed_of_as_the_file_says(studio, write, disposal, blend):
    patches = three_patches(disposal, blend)
    for frame, expected in enumerate(composed(patches)):
        assert distance(studio, write(patches), expected, frame=frame) <= 2


@pytest.mark.parametrize("kind", ["palette", "interlaced", "16 bits"])
def test_an_apng_may_have_any_kind_of_pixels(studio, kind):
    patches = three_patches(KEEP, True)
    data = apng(patches, kind)
    if kind == "palette":
        patches = [(Image.fromarray(PALETTE[np.array(it)[..., 0]]), *rest) for it, *rest in patches]
    assert distance(studio, data, list(composed(patches))[2], frame=2) <= 2


def flat_patches(*colours):
    return [(Image.new("RGBA", SIZE, colour), (0, 0), KEEP, False) for colour in colours]


def played(studio, name, count, *options):
    frames = studio.frames(name, "--size", "%dx%d" % SIZE, "--frames", count, *options)
    return [tuple(frame[5, 6]) for frame in frames]


@pytest.mark.parametrize("delay, refreshes", [((1, 30), 2), ((5, 0), 3), ((0, 1), 6)])
def test_an_apng_keeps_its_exact_frame_time_for_an_hour(studio, delay, refreshes):
    name = scene(studio, apng(flat_patches(RED, GREEN), delay=delay), SIZE)
    assert (played(studio, name, 4 * refreshes, "--start", "3600s")
            == ([RED] * refreshes + [GREEN] * refreshes) * 2)


def test_a_hidden_picture_is_no_frame_but_is_what_grids_sheets_and_series_use(studio):
    studio.write(apng(flat_patches(RED, GREEN), still=Image.new("RGBA", SIZE, BLUE)), "a0.png")
    studio.write(json.dumps({"frames": [{"frame": dict(x=0, y=0, w=12, h=10)}]}), "a0.json")
    assert set(played(studio, scene(studio, "a0.png", SIZE), 13)) == {RED, GREEN}
    for file, keys in ("a0.png", "columns = 1"), ("a0.json", ""), ("a%d.png", ""):
        assert set(played(studio, scene(studio, file, SIZE, keys), 13)) == {BLUE}


def test_an_apng_is_refused_for_lost_or_damaged_frames_but_not_for_a_lost_end(studio):
    data = apng(flat_patches(RED, GREEN, BLUE))
    assert (shown(studio, data[:-12], SIZE, frame=2) == BLUE).all()
    assert "cut off" in refusal(studio, data[:data.rindex(b"fcTL") - 4])
    assert "checksum" in refusal(studio, data[:-20] + b"?" + data[-19:])
    outside = flat_patches(RED) + [(noise(4, 4, 4), (9, 0), KEEP, False)]
    assert "leaves the picture" in refusal(studio, apng(outside))


@pytest.mark.parametrize("write", [apng, webp])
def test_an_animation_on_the_command_line_has_all_its_frames(studio, write):
    name = studio.write(write(flat_patches(RED, GREEN, BLUE)), "a.art")
    assert " 3 pictures" in studio.output("check", name).decode()


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("lossless", [False, True])
def test_a_still_webp_looks_as_pillow_shows_it(studio, channels, lossless):
    data = encoded(noise(201, 151, channels), "WEBP", lossless=lossless)
    assert distance(studio, data, Image.open(io.BytesIO(data))) <= (channels == 4)


def test_a_webp_serves_as_a_sheet_a_numbered_file_and_a_tileset(studio):
    picture = noise(*SIZE)
    studio.write(encoded(picture, "WEBP", lossless=True), "a1.webp")
    sheet = {"frames": [{"frame": dict(x=0, y=0, w=12, h=10)}], "meta": {"image": "a1.webp"}}
    assert distance(studio, studio.write(json.dumps(sheet), "a.json"), picture) == 0
    assert distance(studio, "a%d.webp", picture) == 0
    studio.write('<map orientation="orthogonal" width="1" height="1" tilewidth="12" '
                 'tileheight="10"><tileset firstgid="1" tilewidth="12" tileheight="10">'
                 '<image source="a1.webp"/></tileset><layer width="1" height="1">'
                 '<data encoding="csv">1</data></layer></map>', "a.tmx")
    name = studio.write("[scene]\nsize = 12x10\n[map a]\nfile = a.tmx\n")
    assert (studio.frame(name, "--size", "12x10") == picture).all()


def upright(picture, orientation):
    data = encoded(picture, "PNG", exif=b"Exif\0\0" + tiff(orientation))
    return ImageOps.exif_transpose(Image.open(io.BytesIO(data)))


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_png_or_webp_is_set_upright(studio, orientation):
    picture, exif = noise(*SIZE), tiff(orientation)
    png = encoded(picture, "PNG")
    for data in (with_chunk(png, chunk(b"eXIf", exif)),
                 with_chunk(png, chunk(b"eXIf", b"Exif\0\0" + exif), before=b"IEND"),
                 encoded(picture, "WEBP", lossless=True, exif=exif)):
        assert distance(studio, data, upright(picture, orientation)) == 0


@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
def test_an_animation_is_set_upright_before_it_is_cut(studio, kind):
    first, second = noise(*SIZE), noise(*SIZE, seed=2)
    data = encoded(first, kind, save_all=True, append_images=[second], lossless=True,
                   exif=b"Exif\0\0" + tiff(6))
    assert distance(studio, data, upright(second, 6), frame=1) == 0
    assert distance(studio, data, upright(first, 6).crop((0, 6, 10, 12)),
                    image="frame-size = 10x6", frame=1) == 0


@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
def test_an_animation_that_is_shrunk_is_never_in_memory_at_full_size(studio, kind):
    first, *rest = (Image.new("RGB", (250, 250), (8 * i, 0, 0)) for i in range(20))
    data = encoded(first, kind, save_all=True, append_images=rest, lossless=True, method=0)
    studio.output("check", scene(studio, data, SIZE, "size = fill"), "--max-memory", "1M")
    unscaled = scene(studio, data, SIZE)
    assert "--max-memory" in studio.refusal("check", unscaled, "--max-memory", "1M")
