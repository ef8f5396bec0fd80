"""Usage: curves_figure.py KMSPRITE OUTPUT.png

Plots the easing curves. In a scene, a velocity takes each dot to the right while a tween takes it
up. The figure is all the frames of that second, laid over each other.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

SHAPES = ["quad", "cubic", "sine", "back", "elastic", "bounce"]
SIDES = ["in", "out", "in-out"]
CELL, WIDTH, HEIGHT = 120, 96, 56
SIZE = (CELL * len(SHAPES), CELL * len(SIDES))
FRAMES = 400


def plot(ease: str, left: int, top: int) -> str:
    x, y = left + (CELL - WIDTH) // 2, top + 24
    return f"""
        [sprite {ease}-box]
        image = box
        position = {x}, {y}
        tint = #2c3548
        [sprite {ease}]
        image = dot
        position = {x - 1}, {y - 1}
        velocity = {WIDTH}, 0
        edge = none
        subpixel = on
        tint = gold
        [tween {ease}]
        layer = {ease}
        position = {x - 1}, {y + HEIGHT - 1} -> {x - 1}, {y - 1}
        ease = {ease}
        [text {ease}-label]
        text = {ease}
        font-size = 13
        size = {CELL}x20
        align = center
        position = {left}, {top + CELL - 20}
        """


def scene() -> str:
    head = f"""
        [scene]
        background = #1d2330
        [image dot]
        file = dot.png
        [image box]
        file = dot.png
        size = {WIDTH}x{HEIGHT}
        fit = stretch
        """
    return head + "".join(plot(f"{side}-{shape}", column * CELL, row * CELL)
                          for row, side in enumerate(SIDES) for column, shape in enumerate(SHAPES))


def main(program: str, output: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        Image.new("RGB", (2, 2), "white").save(folder / "dot.png")
        (folder / "curves.ini").write_text(scene())
        subprocess.run([program, "render", folder / "curves.ini", f"--size={SIZE[0]}x{SIZE[1]}",
                        f"--refresh={FRAMES}", f"--frames={FRAMES + 1}", "-o", folder / "%d.png"],
                       check=True)
        figure = np.zeros((SIZE[1], SIZE[0], 3), np.uint8)
        for frame in folder.glob("[0-9]*.png"):
            np.maximum(figure, np.asarray(Image.open(frame).convert("RGB")), out=figure)
    Image.fromarray(figure).quantize(64).save(output, optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
