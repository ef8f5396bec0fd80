"""ICC profiles, which are written here from their primaries and curves."""

import io
import json
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms

from picture_files import chunk, distance, encoded, noise, scene, shown, with_chunk

PHOTO = noise(24, 16)
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
D50 = (0.9642, 1, 0.8249)


def fixed(*numbers):
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


def profile(space, tags, kind=b"mntr", connection=b"XYZ "):
    tags = {b"wtpt": b"XYZ \0\0\0\0" + fixed(*D50), **tags}
    table, body, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for name, data in tags.items():
        table += name + struct.pack(">II", start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = (struct.pack(">III", start + len(body), 0, 0x2100000) + kind + space + connection
              + bytes(12) + b"acsp" + bytes(28) + fixed(*D50))
    return header.ljust(128, b"\0") + table + body


def gamma(value):
    return b"curv" + struct.pack(">IIH", 0, 1, round(value * 256))


def wide_profile():
    """Adobe RGB's primaries."""
    primaries = {b"r": (0.6097, 0.3111, 0.0195), b"g": (0.2053, 0.6257, 0.0609),
                 b"b": (0.1492, 0.0632, 0.7446)}
    return profile(b"RGB ", {**{c + b"XYZ": b"XYZ \0\0\0\0" + fixed(*xyz)
                                for c, xyz in primaries.items()},
                             **{c + b"TRC": gamma(2.2) for c in primaries}})


def ink_profile():
    """Each ink darkens the paper and tints it."""
    table = bytes(value for c, m, y, k in np.ndindex(2, 2, 2, 2) for value in (
        255 - 60 * c - 70 * m - 15 * y - 110 * k, 128 - 30 * c + 55 * m, 128 - 40 * c + 70 * y))
    ramp = bytes(range(256))
    lut = b"mft1\0\0\0\0\4\3\2\0" + fixed(*np.eye(3).flat) + ramp * 4 + table + ramp * 3
    return profile(b"CMYK", {b"A2B0": lut}, b"prtr", b"Lab ")


WIDE, GREY, INKS = wide_profile(), profile(b"GRAY", {b"kTRC": gamma(1.4)}), ink_profile()


def converted(picture, icc):
    return ImageCms.profileToProfile(picture, io.BytesIO(icc), SRGB, outputMode="RGB")


def stored(data):
    return Image.open(io.BytesIO(data))


@pytest.mark.parametrize("kind, mode, icc", [
    ("PNG", "RGB", WIDE), ("JPEG", "RGB", WIDE), ("WEBP", "RGB", WIDE), ("PNG", "L", GREY),
    ("JPEG", "L", GREY), ("JPEG", "CMYK", INKS)], ids=lambda it: it if isinstance(it, str) else "")
def test_a_profile_is_converted_to_srgb(studio, kind, mode, icc):
    data = encoded(PHOTO.convert(mode), kind, icc_profile=icc)
    expected = converted(stored(data), icc)
    assert abs(np.array(expected, int) - stored(data).convert("RGB")).max() > 20
    assert distance(studio, data, expected) <= (6 if mode == "L" else 1)


def test_a_profile_in_a_version_5_bmp_is_converted(studio):
    pixels = encoded(PHOTO, "BMP")[54:]
    header = (struct.pack("<IiiHH", 124, *PHOTO.size, 1, 24).ljust(56, b"\0") + b"DEBM"
              + bytes(52) + struct.pack("<III", 124 + len(pixels), len(WIDE), 0))
    data = b"BM" + struct.pack("<III", 0, 0, 138) + header + pixels + WIDE
    assert distance(studio, data, converted(PHOTO, WIDE)) <= 1


def test_the_pieces_of_a_jpegs_profile_are_joined_by_their_numbers(studio):
    plain = encoded(PHOTO, "JPEG")

    def with_pieces(*numbers):
        pieces = (b"ICC_PROFILE\0" + bytes([n, 3]) + WIDE[(n - 1) * 120:n * 120] for n in numbers)
        markers = (b"\xff\xe2" + struct.pack(">H", len(it) + 2) + it for it in pieces)
        return plain[:2] + b"".join(markers) + plain[2:]

    assert 240 < len(WIDE) <= 360
    assert distance(studio, with_pieces(2, 3, 1), converted(stored(plain), WIDE)) <= 1
    assert distance(studio, with_pieces(1, 3), stored(plain)) == 0


@pytest.mark.parametrize("icc", [SRGB.tobytes(), WIDE[:200], b"nonsense" * 40, GREY, INKS],
                         ids=["srgb", "cut", "nonsense", "grey", "cmyk"])
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_profile_that_is_srgb_broken_or_for_other_pixels_changes_nothing(studio, kind, icc):
    data = encoded(PHOTO, kind, icc_profile=icc)
    assert distance(studio, data, stored(data)) == 0


@pytest.mark.parametrize("extra", [chunk(b"gAMA", struct.pack(">I", 100000)), chunk(b"iCCP", b"a"),
                                   chunk(b"iCCP", b"a\0\0" + zlib.compress(WIDE)[:-30])])
def test_gamma_and_a_profile_that_does_not_inflate_are_ignored(studio, extra):
    assert distance(studio, with_chunk(encoded(PHOTO, "PNG"), extra), PHOTO) == 0


def test_a_profile_leaves_alpha_as_it_is(studio):
    picture = noise(24, 16, 4)
    expected = converted(picture.convert("RGB"), WIDE)
    expected.putalpha(picture.getchannel("A"))
    assert distance(studio, encoded(picture, "PNG", icc_profile=WIDE), expected) <= 1


@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
def test_each_frame_of_an_animation_is_converted_once(studio, kind):
    second = PHOTO.copy()
    second.paste(noise(4, 4, seed=2), (6, 6))
    data = encoded(PHOTO, kind, save_all=True, append_images=[second], lossless=True,
                   icc_profile=WIDE)
    assert distance(studio, data, converted(second, WIDE), frame=1) <= 1


@pytest.mark.parametrize("keys", ["", "size = 6x4", "size = 90x60", "columns = 2"])
@pytest.mark.parametrize("key", ["#3cb450", "corner"])
def test_a_key_is_the_colour_that_the_file_stores(studio, key, keys):
    picture = Image.new("RGB", (24, 16), "#3cb450")
    picture.paste((200, 90, 60), (0, 8, 24, 16))
    data = encoded(picture, "PNG", icc_profile=WIDE)
    frame = shown(studio, data, (3, 60), f"key = {key}\n{keys}")
    colours = {tuple(it) for it in frame[:, 0]}
    assert tuple(frame[0, 0]) == (0, 0, 0)
    assert converted(picture, WIDE).getpixel((0, 15)) in colours


def test_a_key_on_a_cmyk_jpeg_is_the_colour_without_the_profile(studio):
    picture = Image.new("CMYK", (16, 8), (255, 0, 0, 0))
    picture.paste((0, 255, 0, 0), (8, 0, 16, 8))
    data = encoded(picture, "JPEG", icc_profile=INKS, quality=100)
    frame = shown(studio, data, (16, 8), "key = #00ffff")
    assert (frame[:, :8] == 0).all()
    assert (frame[:, 8:] == converted(picture, INKS).getpixel((8, 0))).all()


def test_the_picture_of_a_sheet_is_converted(studio):
    studio.write(encoded(PHOTO, "PNG", icc_profile=WIDE), "a.png")
    studio.write(json.dumps({"frames": [{"frame": dict(x=0, y=0, w=24, h=16)}]}), "a.json")
    assert distance(studio, "a.json", converted(PHOTO, WIDE)) <= 1


def test_only_a_profile_that_is_not_srgb_takes_memory_for_a_transform(studio):
    def status(icc):
        name = scene(studio, encoded(PHOTO, "PNG", icc_profile=icc), PHOTO.size)
        return studio.run("check", name, "--max-memory", "50K").returncode

    assert (status(SRGB.tobytes()), status(WIDE)) == (0, 2)
