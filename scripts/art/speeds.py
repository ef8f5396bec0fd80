"""The speeds scene: a pinwheel in twelve steps, a meadow for two of them, and a cloud."""

import numpy as np
from PIL import Image

from paint import Canvas, ramp, save

STEPS = 12
BLADES = [("#ff6b5b", "#d9443f"), ("#ffd04a", "#eda22b"), ("#fffaf0", "#d5dcf0")] * 2


def pinwheel(degrees: float) -> Image.Image:
    canvas = Canvas(480, 480, (240, 240))
    for index, (face, fold) in enumerate(BLADES):
        pen = canvas.at(0, 0, degrees + index * 60)
        canvas.fill(pen.polygon((0, 0), (232, 0), (68, 118)), fold)
    for index, (face, fold) in enumerate(BLADES):
        pen = canvas.at(0, 0, degrees + index * 60)
        canvas.fill(np.maximum(pen.disc(116, 62, 132), pen.y - 1), face)
    canvas.fill(canvas.disc(0, 0, 24), "#2a3a73")
    canvas.fill(canvas.disc(0, 0, 10), "#fffaf0")
    return canvas.picture()


def meadow() -> Image.Image:
    canvas = Canvas(1920, 620, (960, 0))
    x, y = canvas.x, canvas.y
    canvas.fill(310 + 44 * np.sin(x / 250 + 1) + 14 * np.sin(x / 110) - y, "#8fc3d6")
    canvas.fill(365 + 36 * np.sin(x / 330 + 4) - y, ramp((y - 320) / 160, "#7fcf9b", "#55b183"))
    for stick in -400, 400:
        canvas.fill(canvas.box(stick, 240, 9, 240), "#f6e3bd")
        canvas.fill(canvas.box(stick + 6, 240, 3, 240), "#d3b683")
    canvas.fill(425 + 16 * np.sin(x / 290) - y, ramp((y - 400) / 220, "#35976d", "#1d6558"))
    return canvas.picture()


def cloud() -> Image.Image:
    canvas = Canvas(340, 140)
    puffs = [canvas.box(170, 104, 164, 32, 32), canvas.disc(140, 70, 64), canvas.disc(222, 84, 46)]
    canvas.fill(np.min(puffs, axis=0), "white")
    return canvas.picture()


if __name__ == "__main__":
    for step in range(STEPS):
        save(pinwheel(step * 180 / STEPS), f"speeds/pinwheel{step + 1}.png")
    save(meadow(), "speeds/meadow.png")
    save(cloud(), "speeds/cloud.png")
