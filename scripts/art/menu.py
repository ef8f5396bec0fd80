"""The menu board's two dishes, seen from above."""

import numpy as np
from PIL import Image

from paint import Canvas, Field, Pen, ramp, save

SIDE = 560


def lay(canvas: Canvas, shape: Field, colour: str | Field, height: int = 4) -> None:
    """Fills a shape that casts a shadow down and to the right."""
    canvas.fill(np.roll(shape, (height, height), (0, 1)), "#1a1208", 0.28, blur=2.5 * height)
    canvas.fill(shape, colour)


def plate(rim: str) -> Canvas:
    canvas = Canvas(SIDE, SIDE, (SIDE / 2, SIDE / 2))
    slope = (canvas.x + canvas.y) / 560 + 0.5
    lay(canvas, canvas.disc(0, 0, 250), "#fbf7ee", 9)
    canvas.fill(abs(canvas.disc(0, 0, 236)) - 2.0, rim)
    canvas.fill(canvas.disc(0, 0, 204), ramp(slope, "#e2dac8", "#f6f0e3", "#fffdf7"))
    return canvas


def leaf(canvas: Canvas, pen: Pen, length: float) -> None:
    blade = np.maximum(pen.disc(length / 2, length * 0.42, length * 0.66),
                       pen.disc(length / 2, -length * 0.42, length * 0.66))
    lay(canvas, blade, ramp(pen.y / 3 + 0.5, "#63ad4f", "#3d8a42"), 2)


def tomato(canvas: Canvas, pen: Pen) -> None:
    lay(canvas, pen.disc(0, 0, 33), "#d63c2a")
    canvas.fill(pen.disc(0, 0, 28), "#f0694a")
    for degrees in 0, 120, 240:
        part = pen.at(0, 0, degrees)
        canvas.fill(part.oval(14, 0, 9, 13), "#cc3524")
        for side in -5, 5:
            canvas.fill(part.oval(14, side, 3.6, 2), "#ffd98a")


def toast(canvas: Canvas, pen: Pen) -> None:
    bread = np.minimum(pen.box(0, 14, 88, 92, 22), pen.box(0, -66, 104, 44, 44))
    lay(canvas, bread, "#a8622a", 6)
    canvas.fill(bread + 10.0, ramp(pen.disc(0, 0, 0) / 120, "#dc9f52", "#e9b96f", "#f6dba4"))


def scatter(canvas: Canvas, pen: Pen, reach: float, size: float, count: int, colour: str) -> None:
    for x, y, turn in np.random.default_rng(count).uniform(-1, 1, (count, 3)):
        canvas.fill(pen.at(x * reach, y * reach, turn * 90).oval(0, 0, size * 1.5, size), colour)


def breakfast() -> Image.Image:
    canvas = plate("#e3a93c")
    toast(canvas, canvas.at(-66, -42, -24))
    toast(canvas, canvas.at(-22, 8, 8))
    egg = canvas.at(-14, 14)
    angle = np.arctan2(egg.y, egg.x)
    white = egg.disc(0, 0, 80) + 6 * np.sin(3 * angle + 1) + 4 * np.sin(5 * angle)
    lay(canvas, white, "#fffefa")
    lay(canvas, egg.disc(6, -4, 35), ramp(egg.disc(-4, -14, 0) / 48, "#ffc93c", "#f59a16"), 2)
    canvas.fill(egg.at(-7, -19, -35).oval(0, 0, 11, 6), "white", 0.7, blur=2)
    scatter(canvas, egg, 54, 2.2, 16, "#3d8a42")
    for degrees in -85, -40, 5:
        leaf(canvas, canvas.at(102, -52, degrees), 84)
    for x, y in (144, 16), (122, 90), (62, 150):
        tomato(canvas, canvas.at(x, y, y))
    return canvas.picture()


def lunch() -> Image.Image:
    canvas = plate("#d2573a")
    slope = (canvas.x + canvas.y) / 480 + 0.5
    lay(canvas, canvas.disc(0, 0, 192), "#ffffff", 9)
    canvas.fill(canvas.disc(0, 0, 178), ramp(slope, "#d5ccb9", "#f6f0e3"))
    canvas.fill(canvas.disc(0, 0, 160), ramp(slope, "#bd3a20", "#e2582c", "#ee7438"))
    for turn in np.linspace(0, 1, 90):
        angles = 15 * turn, 15 * (turn + 1 / 89)
        start, end = (((6 + 7.4 * a) * np.cos(a), (6 + 7.4 * a) * np.sin(a)) for a in angles)
        canvas.fill(canvas.line(start, end, 1 + 6 * np.sin(np.pi * turn)), "#ffeed2")
    scatter(canvas, canvas, 100, 1.8, 30, "#5a2414")
    for x, y in (-84, 44), (-46, 84), (-98, 92), (-40, 34):
        crouton = canvas.at(x, y, 3 * x).box(0, 0, 18, 18, 6)
        lay(canvas, crouton, "#c98436", 3)
        canvas.fill(crouton + 4, "#f0c67e")
    for degrees in -130, -55, 20:
        leaf(canvas, canvas.at(44, -40, degrees), 78)
    return canvas.picture()


if __name__ == "__main__":
    save(breakfast(), "menu/breakfast.png")
    save(lunch(), "menu/lunch.png")
