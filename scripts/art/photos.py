"""The photo frame's four landscapes."""

import numpy as np
from PIL import Image

from paint import Canvas, Field, Pen, place, ramp

WIDTH, HEIGHT = 1920, 1080


def noise(x: Field, y: Field | float, seed: int, octaves: int = 1) -> Field:
    """Smooth noise around 0, with features of one unit. Each octave adds ones of half the size."""
    grid = np.random.default_rng(seed).uniform(-1, 1, (256, 256))
    total = np.zeros(np.broadcast(x, y).shape)
    for octave in range(octaves):
        u, v = x * 2 ** octave + 17.3 * octave, np.asarray(y) * 2 ** octave + 5.1 * octave
        column, row = np.floor(u).astype(int), np.floor(v).astype(int)
        across, down = (t * t * (3 - 2 * t) for t in (u - column, v - row))
        top, bottom = (grid[r % 256, column % 256] * (1 - across)
                       + grid[r % 256, (column + 1) % 256] * across for r in (row, row + 1))
        total += (top * (1 - down) + bottom * down) / 2 ** octave
    return total


def peaks(x: Field, seed: int) -> Field:
    """The height of a mountain range, from about 0 to 1, with sharp summits."""
    return 0.9 - abs(noise(x, 0, seed)) * 1.1 + 0.22 * noise(x * 3, 0, seed + 1, 6)


def sun(canvas: Canvas, x: float, y: float, radius: float, halo: str) -> None:
    distance = canvas.disc(x, y, 0)
    canvas.wash(halo, 0.85 * np.exp(-distance / (7 * radius)))
    canvas.wash("#fff6dc", np.exp(-distance / (1.8 * radius)))
    canvas.fill(distance - radius, "#fffdf2", blur=4)


def forest(canvas: Canvas, ground: Field, height: float, seed: int) -> Field:
    """The shape of the ground, which is a level for each column, with fir trees on it."""
    random = np.random.default_rng(seed)
    shape = ground - canvas.y
    for root in random.integers(0, WIDTH, int(4 * WIDTH / height)):
        tall = height * random.uniform(0.5, 1.1)
        near = slice(max(root - int(tall / 3), 0), root + int(tall / 3))
        x, down = canvas.x[:, near] - root, canvas.y - ground[0, root] + tall
        boughs = (down / tall * 11 + 0.4 * np.sign(x) + root / 7) % 1
        tree = np.maximum(abs(x) - np.minimum(down, tall) * (0.12 + 0.11 * boughs), -down)
        shape[:, near] = np.minimum(shape[:, near], tree)
    return shape


def mirror(canvas: Canvas, shore: int, seed: int, ripple: float) -> None:
    """Turns all below the row `shore` into a rippled reflection of what is above it."""
    depth = canvas.y[shore:] - shore
    waves = noise((canvas.x - WIDTH / 2) / (40 + depth / 2), 60 * np.log(depth + 30), seed, 2)
    rows = np.clip(shore - 1 - depth + waves * ripple * (0.1 + depth / 200), 0, shore - 1)
    columns = np.clip(canvas.x + waves * ripple * depth / 500, 0, WIDTH - 1)
    canvas.premultiplied[shore:] = canvas.premultiplied[rows.astype(int), columns.astype(int)]


def hills() -> Image.Image:
    canvas = Canvas(WIDTH, HEIGHT)
    x, y = canvas.x, canvas.y
    canvas.wash(ramp(y / 560, "#6f8fb8", "#c9b3c0", "#fbc9a4", "#ffe0ae"))
    canvas.wash("#ffe3cd", 0.5 * noise(x / 700, y / 60 + x / 900, 3, 4) * (1 - y / 460).clip(0))
    sun(canvas, 1060, 420, 44, "#ffd9a0")
    light = np.exp(-canvas.disc(1060, 440, 0) / 520)
    for index, (level, rise, trees, colour, mist) in enumerate((
            (540, 190, 0, "#b9a3b9", "#f3cdb9"), (630, 170, 0, "#8f8bae", "#e0bdb9"),
            (690, 90, 20, "#62719a", "#bfaab8"), (780, 90, 40, "#3a5478", "#8e94b0"),
            (880, 90, 84, "#1d3853", "#566f92"), (990, 70, 190, "#0a1b2c", "#162d44"))):
        ground = level - rise * (noise(x / 620, 0, 20 + index, 4) if trees
                                 else peaks(x / 520, 40 + 3 * index))
        shape = forest(canvas, ground, trees, index) if trees else ground - y
        fog = (y - level + rise * 0.7) / 230 + 0.2 * noise(x / 380, y / 90, index, 3)
        canvas.fill(shape, ramp(fog, colour, mist))
        canvas.fill(shape, "#ffd2a0", light * (0.6 - 0.09 * index))
    return canvas.picture()


def dunes() -> Image.Image:
    canvas = Canvas(WIDTH, HEIGHT)
    x, y = canvas.x, canvas.y
    canvas.wash(ramp(y / 560, "#17507f", "#4d8db0", "#b5c9c6", "#fbdcb0"))
    canvas.fill(canvas.disc(420, 210, 46), "#f6f1e4", 0.8 + 0.13 * noise(x / 22, y / 22, 5, 3)
                - (0.5 - canvas.disc(398, 198, 50) / 12).clip(0, 1))
    for index, (summit, top, width, haze) in enumerate((
            (250, 500, 420, 0.62), (1750, 480, 480, 0.58), (820, 500, 520, 0.42),
            (1330, 400, 760, 0.12), (330, 640, 900, 0.04), (1560, 810, 1100, 0))):
        away = np.hypot(x - summit, 26) / width
        outline = top + width * 0.42 * (1 - np.exp(-away * 1.2)) + 9 * noise(x / 260, 0, index)
        down = (y - top).clip(0) / width
        crest = summit + width * (down * 0.5 * np.sin(down * 15 + 0.6) - down * 0.35)
        sand = ramp(down * 1.7 + away * 0.15, "#ffc27a", "#ee9247", "#c9622f")
        sand *= 1 + (0.025 * (index > 3) * np.sin(
            (y + x / 3) / 3.4 + 7 * noise(x / 130, y / 70, 9, 2)))[..., None]
        canvas.fill(outline - y, sand.clip(0, 1))
        shade = ramp((crest - x) / width + down * 0.4, "#4a2436", "#7d3b3c", "#b45f42")
        canvas.fill(np.maximum(outline - y, (x - crest) * 0.6), shade)
        canvas.fill(outline - y, "#f3cfae", haze)
    return canvas.picture()


def sail() -> Image.Image:
    canvas = Canvas(WIDTH, HEIGHT)
    x, y, shore = canvas.x, canvas.y, 660
    canvas.wash(ramp(y / shore, "#272c63", "#6a4486", "#d9637c", "#ffa860"))
    sun(canvas, 760, 575, 50, "#ffc060")
    cloud = noise(x / (1000 - y), 9 * np.log(760 - y.clip(0, shore)), 12, 5) - 0.2
    canvas.wash(ramp(cloud * 1.3, "#ffb58c", "#c4628a", "#4d3672"),
                (cloud * 2.4).clip(0, 0.85) * ((560 - y) / 160).clip(0, 1))
    for start, rise, colour in (1000, 170, "#8f4f7c"), (1380, 220, "#4a3162"):
        land = ((x - start) / 600).clip(-1, 1) * rise * (0.55 + 0.45 * peaks(x / 420, start))
        canvas.fill(shore - land - y, colour)
    mirror(canvas, shore, 4, 46)
    canvas.premultiplied[shore:, :, :3] *= (0.92, 0.78, 0.8)
    canvas.wash("#1b1f52", (y > shore) * (0.1 + (y - shore) / 800))
    glitter = noise(x / 34, 110 * np.log(abs(y - shore) + 40), 7, 2)
    path = np.exp(-((x - 760) / (46 + abs(y - shore) / 3)) ** 2)
    canvas.wash("#ffdf9e", (y > shore) * (glitter + path - 0.75) * path * (1180 - y) / 330)
    boat, ink = canvas.at(1130, 760), "#1d1638"
    reflection = Pen(boat.x + 6 * noise(x / 60, y / 4, 2), -boat.y * 1.3)
    for pen, opacity in (reflection, 0.4), (boat, 1):
        canvas.fill(pen.polygon((-88, -20), (84, -15), (68, 1), (-62, 1)), ink, opacity)
        canvas.fill(pen.line((-8, -18), (-4, -250), 1.6), ink, opacity)
        canvas.fill(pen.polygon((0, -244), (44, -130), (76, -32), (-3, -32)), "#33214d", opacity)
        canvas.fill(pen.polygon((-10, -216), (-16, -32), (-84, -26)), "#5c3260", opacity)
    return canvas.picture()


def aurora() -> Image.Image:
    canvas = Canvas(WIDTH, HEIGHT)
    x, y, shore = canvas.x, canvas.y, 760
    canvas.wash(ramp(y / shore, "#040a22", "#0a2144", "#14566a"))
    stars = np.random.default_rng(1)
    for column, row in stars.integers(0, (WIDTH, shore), (700, 2)):
        canvas.premultiplied[row:row + 2, column:column + 2, :3] += stars.random() ** 3 * 0.7
    for seed, level, slope, strength in (3, 300, 0.1, 0.45), (8, 400, -0.19, 1):
        along = x + (x - 1100) * (shore - y) / 2600
        above = level + slope * (along - 960) + 75 * noise(along / 330, 0, seed, 2) - y
        reach = 130 + 50 * noise(along / 46, y / 900, seed + 1, 3)
        glow = np.exp(-above.clip(0) / reach - (above.clip(None, 0) / 26) ** 2)
        canvas.wash("#1fbf9a", 0.2 * strength * np.exp(-abs(above) / 170))
        canvas.wash(ramp(above / 380, "#9dffc4", "#2fe0a4", "#3f8fc8", "#a04fd0"),
                    glow * strength * (0.85 + 0.25 * noise(along / 260, 0, seed + 2)))
    ridge = shore - 30 - 220 * peaks(x / 400, 31) * (0.45 + abs(x - 1000) / 1300)
    snow = noise(x / 70 + 0.5 * noise(x / 90, y / 50, 2, 2), y / 150, 6, 5) - (y - ridge) / 150
    canvas.fill(ridge - y, ramp(snow + 0.7, "#0a1d33", "#12344b", "#4d8c9c"))
    bank = shore - 6 - 50 * (abs(x - 1000) / 960) ** 3
    canvas.fill(forest(canvas, bank, 46, 2), "#040d1a")
    canvas.wash("#ffab4a", 0.7 * np.exp(-canvas.disc(1240, shore - 16, 0) / 22))
    canvas.fill(canvas.at(1240, shore - 4).polygon((0, -36), (28, 0), (-28, 0)), "#ffb85c")
    canvas.fill(canvas.at(1236, shore - 4).polygon((2, -26), (10, 0), (-8, 0)), "#fff0c0")
    canvas.premultiplied.clip(0, 1, out=canvas.premultiplied)
    mirror(canvas, shore, 5, 9)
    canvas.wash("#03101f", (y > shore) * (0.25 + (y - shore) / 900))
    return canvas.picture()


if __name__ == "__main__":
    for name, paint in ("1-hills", hills), ("2-dunes", dunes), ("3-sail", sail), \
            ("4-aurora", aurora):
        paint().convert("RGB").save(place(f"photos/photos/{name}.webp"), quality=89)
