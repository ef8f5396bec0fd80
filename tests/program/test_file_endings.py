"""A file that holds all its pixels loads however it ends, and one that lacks any is refused."""

import io
import re
import struct

import pytest
from PIL import Image

from picture_files import distance, encoded, noise, refusal, shown
from studio import BLUE, GREEN, RED

PHOTO = noise(40, 24)
TRAILER = b"maker's data \xff\x5a\xff\xc4\0\1 and more"


def jpeg_with_restarts():
    """Three blocks of grey, each an interval of its own."""
    block = encoded(noise(8, 8).convert("L"), "JPEG")
    size_at, scan_at = block.index(b"\xff\xc0") + 7, block.index(b"\xff\xda")
    data = block[scan_at + 10:-2]
    return (block[:size_at] + struct.pack(">H", 24) + block[size_at + 2:scan_at]
            + b"\xff\xdd\0\4\0\1" + block[scan_at:-2] + b"\xff\xd0" + data + b"\xff\xd1" + data
            + b"\xff\xd9")


JPEGS = {"baseline": encoded(PHOTO, "JPEG"), "restarts": jpeg_with_restarts(),
         "progressive": encoded(PHOTO, "JPEG", progressive=True)}


@pytest.mark.parametrize("kind", JPEGS)
@pytest.mark.parametrize("end", [b"", b"\xff", bytes(500), b"\xff" * 500, TRAILER],
                         ids=["nothing", "half", "zeros", "ones", "trailer"])
def test_a_whole_jpeg_needs_no_end_marker(studio, kind, end):
    assert distance(studio, JPEGS[kind][:-2] + end, Image.open(io.BytesIO(JPEGS[kind]))) <= 1


@pytest.mark.parametrize("kind", JPEGS)
@pytest.mark.parametrize("padding", [0, 5000])
def test_a_jpeg_that_lacks_a_scan_an_interval_or_part_of_one_is_refused(studio, kind, padding):
    data = JPEGS[kind]
    markers = [it.start() for it in re.finditer(b"\xff[\xd0-\xd7\xda]", data)]
    # Zeros that replace the end of the very last block are valid codes, so cut before that block.
    for end in markers + [markers[-1] + 2, len(data) - (30 if padding else 3)]:
        assert "the JPEG is" in refusal(studio, data[:end] + bytes(padding))
    assert "cut off" in refusal(studio, data[:markers[-1]])


@pytest.mark.parametrize("cut, end", [(12, b""), (5, b""), (0, TRAILER), (12, bytes(50))])
def test_a_whole_png_needs_no_end_chunk(studio, cut, end):
    data = encoded(PHOTO, "PNG")
    assert distance(studio, data[:len(data) - cut] + end, PHOTO) == 0


@pytest.mark.parametrize("kind, options", [
    ("PNG", {}), ("WEBP", {}), ("WEBP", {"lossless": True}),
    *((kind, {"save_all": True, "append_images": [noise(40, 24, seed=2)]})
      for kind in ("PNG", "WEBP", "GIF"))])
def test_a_file_that_is_cut_within_its_pixels_is_refused(studio, kind, options):
    data = encoded(PHOTO, kind, **options)
    for end in 18, len(data) // 3, len(data) - 40:
        assert "cut off" in refusal(studio, data[:end])


def gif(screen, *patches):
    """Each patch is an x, a width of 1 or 2 pixels, an index of the palette, and a disposal."""
    data = b"GIF89a" + struct.pack("<HHBBB", *screen, 0x81, 0, 0) + bytes(RED + GREEN + BLUE * 2)
    for x, width, index, disposal in patches:
        codes = sum(code << 3 * i for i, code in enumerate([4] + [index] * width + [5]))
        data += b"\x21\xf9\4" + struct.pack("<BHBB", disposal << 2, 5, 0, 0)
        data += b"," + struct.pack("<HHHHBBBHB", x, 0, width, 1, 0, 2, 2, codes, 0)
    return data


def row(studio, data, frame):
    return [tuple(it) for it in shown(studio, data, (2, 1), frame=frame)[0]]


@pytest.mark.parametrize("end", [b"", bytes(9), b"\0;", b";" + TRAILER])
def test_a_whole_gif_needs_no_trailer(studio, end):
    assert row(studio, gif((2, 1), (0, 2, 0, 1), (1, 1, 1, 1)) + end, 1) == [RED, GREEN]


def test_a_gif_that_ends_where_a_frame_is_due_is_refused(studio):
    assert "cut off" in refusal(studio, gif((2, 1)))
    assert "cut off" in refusal(studio, gif((2, 1), (0, 2, 0, 1), (1, 1, 1, 1))[:-15])


@pytest.mark.parametrize("screen", [(0, 0), (1, 1)])
def test_a_gif_is_as_large_as_its_first_frame(studio, screen):
    assert row(studio, gif(screen, (0, 2, 0, 1), (1, 2, 1, 1)) + b";", 1) == [RED, GREEN]


@pytest.mark.parametrize("disposal", [3, 4])
def test_a_gif_restores_the_frame_before_by_either_code(studio, disposal):
    data = gif((2, 1), (0, 2, 0, 1), (0, 1, 1, disposal), (1, 1, 2, 1)) + b";"
    assert row(studio, data, 2) == [RED, BLUE]
