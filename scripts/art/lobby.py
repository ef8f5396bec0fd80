"""The lobby scene: an aquarium's water, reef and logo, and a tagged sheet of its animals."""

import json

import numpy as np
from PIL import Image

from paint import Canvas, Pen, place, ramp, save, sheet

WIDTH, HEIGHT = 180, 140
STROKE = 12


def water() -> Image.Image:
    canvas = Canvas(1920, 1080)
    x, y = canvas.x, canvas.y
    depth = canvas.disc(760, -700, 640) / 1350
    canvas.wash(ramp(depth, "#1fa3b8", "#0d6396", "#0a3a70", "#071f4a"))
    angle = np.arctan2(x - 600, y + 900)
    rays = (np.sin(angle * 31) + np.sin(angle * 53 + 1) + np.sin(angle * 17 + 2) + 3) / 6
    canvas.wash("#c4fff4", rays ** 3 * 0.3 * (1 - y / 1080) ** 2)
    for level, swell, opacity in (790, 260, 0.25), (870, 170, 0.35):
        ridge = level + 46 * np.sin(x / swell + level) + 14 * np.sin(x / 67 + level)
        canvas.fill(ridge - y, "#061c45", opacity, blur=5)
    return canvas.picture()


def coral(canvas: Canvas, x: float, y: float, angle: float, forks: int, colour: str) -> None:
    length = 22 + 9 * forks
    end = x + length * np.sin(angle), y - length * np.cos(angle)
    canvas.fill(canvas.line((x, y), end, 4.5 + 1.6 * forks), colour)
    for turn in (-0.52, 0.42) if forks else ():
        coral(canvas, *end, angle + turn, forks - 1, colour)


def reef() -> Image.Image:
    """The sea bed, with a plain band along the bottom for the ticker."""
    canvas = Canvas(1920, 480)
    x, y = canvas.x, canvas.y
    for root, top in ((60, 60), (115, 10), (170, 130), (560, 250), (600, 215), (1290, 240),
                      (1730, 140), (1790, 20), (1850, 80)):
        along = np.clip((y - top) / (420 - top), 0, 1)
        blade = abs(x - root - 13 * np.sin(y / 36 + root)) - 17 * np.sin(along * 2.6) + 1
        canvas.fill(blade, ramp(along, "#35c29a", "#0c5266"))
    for root, forks, colour in (310, 3, "#ee7482"), (430, 2, "#f2a65e"), (1590, 3, "#a277d6"), \
            (1460, 2, "#ee7482"):
        coral(canvas, root, 362, 0.05, forks, colour)
    canvas.fill(348 + 10 * np.sin(x / 130) + 5 * np.sin(x / 47) - y, "#0a2d5a")
    canvas.fill(380 - y, "#04122e")
    canvas.fill(abs(y - 380) - 1.5, "#4fd8d0")
    return canvas.picture()


def logo() -> Image.Image:
    canvas = Canvas(240, 240, (120, 120))
    inside = canvas.disc(0, 0, 100)
    canvas.fill(abs(canvas.disc(0, 0, 113)) - 4.0, "white")
    canvas.fill(inside, "white")
    canvas.fill(canvas.disc(0, -14, 46), "#ffb347")
    for level, colour in (6, "#4fd8d0"), (34, "#1b95bd"), (62, "#0b4a88"):
        crest = level + 8 * np.sin(canvas.x / 15 + level) - canvas.y
        canvas.fill(np.maximum(inside, crest), colour)
    return canvas.picture()


def fish(phase: float, back: str, belly: str, fins: str, striped: bool) -> Canvas:
    """Swims to the right. A wave runs down the body and grows toward the tail."""
    canvas = Canvas(WIDTH, HEIGHT, (104, 70))
    bend = np.clip((20 - canvas.x) / 100, 0, 1) ** 2
    pen = Pen(canvas.x, canvas.y + 9 * bend * np.sin(2 * np.pi * phase + canvas.x / 40))
    tail = np.maximum(pen.polygon((-40, 0), (-100, 40), (-100, -40)), pen.disc(-48, 0, 46))
    canvas.fill(np.maximum(tail, -pen.disc(-118, 0, 34)), fins)
    canvas.fill(pen.at(-6, -30, -8).oval(0, 0, 38, 19), fins)
    canvas.fill(pen.at(-14, 32, -24).oval(0, 0, 22, 12), fins)
    body = np.minimum(pen.oval(6, 0, 58, 37), pen.oval(-24, 0, 38, 17))
    canvas.fill(body, ramp((pen.y + 30) / 66, back, belly))
    for middle in (26, -6, -38) if striped else ():
        stripe = abs(pen.x - middle - pen.y ** 2 / 170) - 6
        canvas.fill(np.maximum(body, stripe - 2), "#5a2a25")
        canvas.fill(np.maximum(body, stripe), "#fff8ee")
    canvas.fill(pen.at(18, 8, -25 + 16 * np.sin(2 * np.pi * phase)).oval(-13, 0, 15, 8), fins)
    canvas.fill(pen.disc(45, -8, 7), "white")
    canvas.fill(pen.disc(46.5, -8, 4.4), "#101a38")
    return canvas


def jelly(phase: float) -> Canvas:
    canvas = Canvas(WIDTH, HEIGHT, (90, 48))
    x, y, pulse = canvas.x, canvas.y, np.sin(2 * np.pi * phase)
    for root in range(-24, 25, 12):
        arm = abs(x - root - y / 14 * np.sin(y / 11 - 2 * np.pi * phase + root)) - 2
        canvas.fill(np.maximum(arm, -y), "#ffd3f0", np.clip(1 - y / 90, 0, 0.8))
    frill = y - 4 - 2 * np.cos(x / 2.4)
    bell = np.maximum(canvas.oval(0, 0, 39 + 4 * pulse, 39 - 4 * pulse), frill)
    canvas.fill(bell, ramp((y + 40) / 46, "#ffe6f7", "#e58be0"), 0.85)
    canvas.fill(canvas.at(-14, -22, -35).oval(0, 0, 11, 5), "white", 0.7)
    return canvas


def bubble() -> Image.Image:
    canvas = Canvas(24, 24, (12, 12))
    canvas.fill(canvas.disc(0, 0, 10.5), "#d8fbff", 0.1 + 0.6 * (canvas.disc(0, 0, 0) / 11) ** 4)
    canvas.fill(canvas.disc(-4, -4, 2.2), "white", 0.8)
    return canvas.picture()


def write_animals() -> None:
    """One row and one tag for each animal, described as Aseprite exports a sheet."""
    phases = [n / STROKE for n in range(STROKE)]
    tags = {
        "clownfish": [fish(p, "#ff6f2c", "#ffab4a", "#e8552b", True).picture() for p in phases],
        "tang": [fish(p, "#3d7bff", "#8fe3ff", "#ffd43d", False).picture()
                 .transpose(Image.FLIP_LEFT_RIGHT) for p in phases],
        "jelly": [jelly(p).picture() for p in phases],
    }
    picture = sheet([frame for row in tags.values() for frame in row], STROKE)
    save(picture, "lobby/animals.png")
    size = {"w": WIDTH, "h": HEIGHT}
    frames = [{"filename": f"{name} {n}", "frame": {"x": n * WIDTH, "y": row * HEIGHT} | size,
               "duration": 130 if name == "jelly" else 70}
              for row, name in enumerate(tags) for n in range(STROKE)]
    meta = {"image": "animals.png", "size": {"w": picture.width, "h": picture.height},
            "frameTags": [{"name": name, "from": row * STROKE, "to": (row + 1) * STROKE - 1,
                           "direction": "forward"} for row, name in enumerate(tags)]}
    place("lobby/animals.json").write_text(
        json.dumps({"frames": frames, "meta": meta}, indent=1) + "\n")


if __name__ == "__main__":
    save(water(), "lobby/water.jpg")
    save(reef(), "lobby/reef.png")
    save(logo(), "lobby/logo.png")
    save(bubble(), "lobby/bubble.png")
    write_animals()
