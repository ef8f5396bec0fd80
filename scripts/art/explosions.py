"""The explosions scene: a white firework for the scene to tint, a night sky and a town."""

import numpy as np
from PIL import Image

from paint import Canvas, Field, ramp, save, sheet

SIDE = 400
FRAMES = 40


def shell() -> Field:
    """The velocities of the sparks: a sphere, evenly covered and seen from the side."""
    index = np.arange(96)
    depth = (index + 0.5) / len(index) * 1.75 - 0.75
    speed = np.sqrt(1 - depth ** 2) * np.random.default_rng(3).uniform(0.88, 1, len(index))
    turn = index * np.pi * (3 - np.sqrt(5))
    return np.column_stack([speed * np.cos(turn), speed * np.sin(turn)])


def add_spark(light: Field, x: float, y: float, radius: float, strength: float) -> None:
    left, top = int(x) - 7, int(y) - 7
    rows, columns = np.ogrid[top:top + 15, left:left + 15]
    spot = strength * np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / radius ** 2)
    window = light[top:top + 15, left:left + 15]
    np.maximum(window, spot, out=window)


def burst(age: float) -> Image.Image:
    """The firework when `age`, from 0 to 1, of its life has gone."""
    light = np.zeros((SIDE, SIDE))
    for index, (across, down) in enumerate(shell()):
        twinkle = 1 - age ** 2 * 0.5 * (1 + np.sin(age * 34 + index * 1.7))
        for tail in np.linspace(0, 1, 64):
            time = age * (1 - tail * (0.8 - 0.35 * age))
            reach = 178 * (1 - np.exp(-4.2 * time))
            add_spark(light, SIDE / 2 + across * reach, 184 + down * reach + 32 * time ** 2,
                      3.0 - age if tail == 0 else 2.0 - 0.9 * tail,
                      twinkle * (1.7 if tail == 0 else (1 - tail) ** 1.3))
    middle = Canvas(SIDE, SIDE).disc(SIDE / 2, 184, 0)
    light += 1.6 * np.exp(-age * 9 - (middle / (22 + 170 * age)) ** 2) * (1 - age) ** 4
    light += 0.3 * (1 - age) ** 2 * np.exp(-(middle / (60 + 70 * age ** 0.5)) ** 2)
    alpha = Image.fromarray((np.round(np.clip(light, 0, 1) * 85) * 3).astype(np.uint8))
    return Image.merge("LA", [Image.new("L", alpha.size, 255), alpha])


def sky() -> Image.Image:
    canvas = Canvas(1920, 1080)
    canvas.wash(ramp(canvas.y / 1080, "#04061a", "#080d2c", "#121546", "#2c1f5c", "#8a3f6e"))
    random = np.random.default_rng(1)
    stars = np.zeros((1080, 1920))
    for _ in range(320):
        y = random.uniform(10, 850)
        add_spark(stars, random.uniform(10, 1910), y, random.uniform(0.8, 1.6),
                  random.uniform(0.2, 0.9) * (1 - y / 1000))
    canvas.wash("#dfe6ff", stars)
    return canvas.picture().convert("RGB")


def town() -> Image.Image:
    canvas = Canvas(1920, 300)
    random = np.random.default_rng(8)
    for colour, highest, lit in ("#251a4c", 50, 0.12), ("#090a20", 130, 0.3):
        left = 0
        while left < 1920:
            width, top = 16 * int(random.integers(3, 8)) + 8, int(random.integers(highest, 240))
            x, y = canvas.x - left, canvas.y - top
            inside = (x > 0) & (x < width) & (y > 0)
            mast = (abs(x - width / 2) < 2) & (y > -36) & (top < highest + 30)
            canvas.wash(colour, (inside | mast) * 1.0)
            lamps = (random.random((16, 8)) < lit) * random.uniform(0.3, 1, (16, 8))
            panes = inside & (x % 16 > 8) & (y % 22 > 12)
            canvas.wash("#ffcf7d", panes * min(1, lit * 3)
                        * lamps[(y // 22).astype(int) % 16, (x // 16).astype(int) % 8])
            left += width
    return canvas.picture()


if __name__ == "__main__":
    save(sheet([burst((n + 1) / FRAMES) for n in range(FRAMES)], 8), "explosions/burst.png")
    save(sky(), "explosions/sky.png")
    save(town(), "explosions/town.png")
