"""A folder in which to write scenes and art, and to run the program on them."""

import functools
import io
import json
import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("KMSPRITE", ROOT / "build/kmsprite")).resolve()

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
BLACK, WHITE = (0, 0, 0), (255, 255, 255)


def each_frame(stream):
    """The frames of a PPM stream, as arrays of rows."""
    while stream.readline() == b"P6\n":
        width, height = map(int, stream.readline().split())
        assert stream.readline() == b"255\n"
        pixels = np.frombuffer(stream.read(width * height * 3), np.uint8)
        yield pixels.reshape(height, width, 3)


def read_stream(data):
    return list(each_frame(io.BytesIO(data)))


def mask_of(frame, colour):
    """Which pixels have the colour. numpy compares whole channels much faster than pixels."""
    values = np.broadcast_to(colour, frame.shape[2])
    return np.logical_and.reduce([frame[..., i] == value for i, value in enumerate(values)])


def box_of(frame, colour=RED):
    """The x, y, width and height around the pixels of one colour, or None."""
    rows, columns = np.nonzero(mask_of(frame, colour))
    if len(rows) == 0:
        return None
    return (columns.min(), rows.min(),
            columns.max() - columns.min() + 1, rows.max() - rows.min() + 1)


def cut(frame, viewport):
    """The part of a frame that a --viewport names."""
    x, y, width, height = map(int, re.split("[,x]", viewport))
    return frame[y:y + height, x:x + width]


@functools.cache
def block_file(suffix, colour, size):
    """The bytes of a picture of one colour. Many cases use the same one."""
    file = io.BytesIO()
    file.name = f"block{suffix}"  # Pillow chooses the format by it
    Image.new("RGBA" if len(colour) == 4 else "RGB", size, colour).save(file)
    return file.getvalue()


class Studio:
    def __init__(self, folder):
        self.folder = folder
        self.block("red.png", RED)

    @property
    def sanitized(self):
        return b"__asan_init" in PROGRAM.read_bytes()

    def block(self, name, colour, size=(10, 10)):
        self.write(block_file(Path(name).suffix, tuple(colour), tuple(size)), name)

    def save(self, name, picture):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        picture.save(self.folder / name)

    def write(self, contents, name="scene.ini"):
        data = contents if isinstance(contents, bytes) else contents.encode()
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(data)
        return name

    def sprite(self, keys="", scene="", rest=""):
        """A scene of 200x100 with one group of red blocks."""
        return self.write(f"[scene]\nsize = 200x100\n{scene}\n[image red]\nfile = red.png\n"
                          f"[sprite block]\nimage = red\n{keys}\n{rest}\n")

    def run(self, *arguments, **options):
        return subprocess.run([PROGRAM, *map(str, arguments)], cwd=self.folder,
                              capture_output=True, timeout=120, **options)

    def output(self, *arguments, **options):
        result = self.run(*arguments, **options)
        assert (result.returncode, result.stderr.decode()) == (0, "")
        return result.stdout

    def refusal(self, *arguments, status=2, **options):
        result = self.run(*arguments, **options)
        assert result.returncode == status, result.stderr
        return result.stderr.decode()

    def frames(self, *arguments):
        return read_stream(self.output("render", *arguments, "-o", "-"))

    def frame(self, *arguments):
        """The last frame."""
        self.output("render", *arguments, "-o", "last.ppm")
        return read_stream((self.folder / "last.ppm").read_bytes())[0]

    def new(self, kind):
        """The folder that `kmsprite new` makes."""
        self.output("new", kind, f"my-{kind}")
        return self.folder / f"my-{kind}"

    @contextmanager
    def playing(self, *arguments, **options):
        """A `render` and its frames. The pipe holds it back until the frames are read."""
        with subprocess.Popen([PROGRAM, "render", *map(str, arguments), "-o", "-"],
                              cwd=self.folder, stdout=subprocess.PIPE, **options) as player:
            try:
                yield player, each_frame(player.stdout)
            finally:
                player.kill()

    def report(self, *arguments):
        return json.loads(self.output("render", *arguments, "-o", os.devnull, "--report", "-"))
