"""Writes picture files byte by byte, and shows them."""

import io
import struct
import zlib

import numpy as np
from PIL import Image


def noise(width, height, channels=3, seed=1):
    shape = (height, width, channels)
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, shape, np.uint8))


def encoded(picture, kind, **options):
    stream = io.BytesIO()
    picture.save(stream, kind, **options)
    return stream.getvalue()


def chunk(kind, data=b""):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def with_chunk(png, new, before=b"IDAT"):
    at = png.index(before) - 4
    return png[:at] + new + png[at:]


def tiff(orientation):
    return b"MM" + struct.pack(">HIHHHIHHI", 42, 8, 1, 0x112, 3, 1, orientation, 0, 0)


def scene(studio, data, size, image="", sprite="", background="black"):
    """`data` is a file's contents, or the name of a file that is already there."""
    file = studio.write(data, "a.art") if isinstance(data, bytes) else data
    return studio.write(f"[scene]\nbackground = {background}\nsize = {size[0]}x{size[1]}\n"
                        f"[image a]\nfile = {file}\n{image}\n[sprite a]\nimage = a\n{sprite}\n")


def shown(studio, data, size, image="", frame=0, background="black"):
    name = scene(studio, data, size, image, f"frames = {frame}", background)
    return studio.frame(name, "--size", "%dx%d" % size).astype(int)


def distance(studio, data, expected, **options):
    """The most that a channel differs from the expected picture, over a blue background."""
    wanted = Image.alpha_composite(Image.new("RGBA", expected.size, "#2040c0"),
                                   expected.convert("RGBA")).convert("RGB")
    return abs(shown(studio, data, expected.size, background="#2040c0", **options) - wanted).max()


def refusal(studio, data):
    return studio.refusal("check", scene(studio, data, (9, 9)))
