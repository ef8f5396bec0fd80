"""The flipbook scene: seven pages on which a sunflower grows, and the pad that holds them."""

import struct
from itertools import groupby

import numpy as np
from PIL import Image

from paint import Canvas, place, ramp, save, sheet

SIDE = 640
PAPER = "#fbf3e2"
HEIGHTS = [0, 60, 130, 205, 255, 275, 280]
PETALS = [0, 0, 0, 0, 22, 40, 56]


def leaf(canvas: Canvas, x: float, y: float, degrees: float, length: float) -> None:
    pen = canvas.at(x, y, degrees)
    blade = np.maximum(pen.disc(length / 2, length * 0.4, length * 0.64),
                       pen.disc(length / 2, -length * 0.4, length * 0.64))
    canvas.fill(blade, "#5cab63")
    canvas.fill(np.maximum(blade, -pen.y), "#3d8b57")


def flower(canvas: Canvas, y: float, petal: float) -> None:
    for offset, colour in (0, "#f29b2b"), (15, "#ffc93d"):
        for degrees in range(offset, 360, 30):
            canvas.fill(canvas.at(0, y, degrees).oval(petal * 1.1, 0, petal * 0.7, petal * 0.25),
                        colour)
    canvas.fill(canvas.disc(0, y, petal * 0.72), "#5d3a28")
    for seed in range(1, 40):
        pen = canvas.at(0, y, seed * 137.5)
        canvas.fill(pen.disc(petal * 0.1 * seed ** 0.5, 0, petal * 0.048), "#b57a3c")


def page(number: int) -> Image.Image:
    canvas = Canvas(SIDE, SIDE, (SIDE / 2, 440))
    canvas.wash(PAPER)
    canvas.fill(canvas.disc(0, -140, 255), "#d9ebe2")
    canvas.fill(canvas.oval(0, 132, 120, 12), "#e6d9be")
    height = HEIGHTS[number]
    canvas.fill(canvas.line((0, 10), (0, -height), 3 + number * 0.7), "#3d8b57")
    for index, y in enumerate(range(55, min(height, 170), 36)):
        leaf(canvas, 0, -y, -152 if index % 2 else -28, min(112 - index * 8, 40 + height - y))
    if PETALS[number]:
        flower(canvas, -height, PETALS[number])
    elif height:
        leaf(canvas, 0, -height, -40, 52)
        leaf(canvas, 0, -height, -140, 52)
    else:
        canvas.fill(canvas.at(0, -24, 20).oval(0, 0, 11, 17), "#b57a3c")
    canvas.fill(canvas.oval(0, 4, 70, 20), "#5d3a28")
    pot = canvas.polygon((-72, 20), (72, 20), (52, 132), (-52, 132))
    canvas.fill(pot, "#d9714a")
    canvas.fill(np.maximum(pot, np.minimum(canvas.y - 42, 36 - canvas.x + canvas.y / 8)), "#bd5a3a")
    canvas.fill(canvas.box(0, 16, 86, 16, 7), "#e78659")
    for dot in range(len(HEIGHTS)):
        canvas.fill(canvas.disc((dot - 3) * 28, 172, 7), "#d9714a" if dot == number else "#e6d9be")
    return canvas.picture().convert("RGB")


def run_length_bmp(indexed: Image.Image) -> bytes:
    """An RLE8 BMP, which Pillow does not write. For flat art it is a tenth of the size."""
    palette = np.zeros((256, 4), np.uint8)
    colours = np.array(indexed.getpalette()).reshape(-1, 3)
    palette[:len(colours), :3] = colours[:, ::-1]
    runs = bytearray()
    for row in np.array(indexed)[::-1].tolist():
        for index, run in groupby(row):
            for left in range(len(list(run)), 0, -255):
                runs += bytes([min(left, 255), index])
        runs += b"\0\0"
    runs[-1] = 1  # The last row ends the picture.
    info = struct.pack("<IiiHHIIiiII", 40, *indexed.size, 1, 8, 1, len(runs), 2835, 2835, 256, 0)
    start = 14 + len(info) + palette.nbytes
    head = struct.pack("<2sIII", b"BM", start + len(runs), 0, start)
    return head + info + palette.tobytes() + runs


def pad() -> Image.Image:
    canvas = Canvas(1920, 1080, (960, 540))
    canvas.wash(ramp(canvas.disc(0, -100, 0) / 1150, "#34827a", "#22605f", "#133a44"))
    canvas.fill(canvas.box(8, 24, 440, 450, 30), "#06191f", 0.55, blur=80)
    for degrees, colour in (-4, "#d8c9a8"), (2.5, "#eadec3"), (0, PAPER):
        canvas.fill(canvas.at(0, 0, degrees).box(0, -12, 430, 442, 20), colour)
    rings = canvas.at(0, 0)
    rings.x = np.where(abs(rings.x) < 385, (rings.x + 35) % 70 - 35, 35)
    canvas.fill(rings.disc(0, -424, 11), "#1c4b50")
    canvas.fill(rings.line((0, -426), (0, -478), 6), "#d9714a")
    return canvas.picture()


if __name__ == "__main__":
    # One palette for all, or flat colours would flicker as the pages turn.
    book = sheet([page(n) for n in range(len(HEIGHTS))], 1).quantize(256, Image.MEDIANCUT)
    for n in range(len(HEIGHTS)):
        indexed = book.crop((0, n * SIDE, SIDE, (n + 1) * SIDE))
        place(f"flipbook/page{n}.bmp").write_bytes(run_length_bmp(indexed))
    save(pad(), "flipbook/pad.jpg")
