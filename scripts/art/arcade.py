"""The arcade scenes: two skies, ridges that repeat sideways, a logo, a ship and what it meets."""

import numpy as np
from PIL import Image, ImageDraw
from shapely.affinity import affine_transform, translate  # type: ignore
from shapely.ops import unary_union  # type: ignore

from arcade_font import CAPITAL, glyph
from paint import Canvas, Field, glow, ramp, save, sheet
from sans import Shape

WIDTH = 1920
INK = "#12072b"


def sky(*colours: str) -> Image.Image:
    """One column, which the scene stretches."""
    canvas = Canvas(1, 1080)
    canvas.wash(ramp(canvas.y / 860, *colours))
    return canvas.picture()


def sun() -> Image.Image:
    canvas = Canvas(640, 640, (320, 320))
    slits = (canvas.y + 170) / 28 - abs(canvas.y % 44 - 22)
    canvas.fill(np.maximum(canvas.disc(0, 0, 318), np.where(canvas.y > -132, slits, -9)),
                ramp((canvas.y + 320) / 500, "#fff7b0", "#ffd05a", "#ff8a4d", "#ff3d81"))
    return canvas.picture()


def moon() -> Image.Image:
    canvas = Canvas(440, 440, (220, 220))
    face = canvas.disc(0, 0, 218)
    canvas.fill(face, ramp((canvas.y + 220) / 440, "#d9fbff", "#5fb6e0"))
    for crater in (-70, -80, 44), (50, -130, 22), (-120, 40, 26), (20, 30, 60), (-40, 140, 20):
        canvas.fill(canvas.disc(*crater), "#3f86c4", 0.25)
    canvas.fill(np.maximum(face, -canvas.disc(-60, -30, 226)), "#2a4fa8", 0.45)
    return canvas.picture()


def ridge(height: int, peaks: int, seed: int, rim: str, *colours: str) -> Image.Image:
    """Mountains whose right edge continues at the left. Each peak has a lit face."""
    canvas = Canvas(WIDTH, height)
    random = np.random.RandomState(seed)
    body = ramp(canvas.y / height, *colours)
    for index in random.permutation(peaks):
        x = (canvas.x - (index + random.uniform(0, 0.6)) * WIDTH / peaks) % WIDTH - WIDTH / 2
        below = canvas.y - random.uniform(0.02, 0.42) * height
        slope = random.uniform(0.5, 0.85)
        crags = 9 * abs((x / 47 + index) % 2 - 1) * np.minimum(abs(x) / 60, 1)
        peak = (abs(x) * slope + crags - below) / np.hypot(1, slope)
        spine = x - below * 0.2 + 22 * abs((below / 42 + 1) % 2 - 1)
        canvas.fill(peak, body)
        canvas.fill(np.maximum(peak, -spine), rim, 0.3 * np.clip(1 - below / height * 1.5, 0, 1))
        canvas.fill(abs(peak + 1) - 1, rim, np.clip(0.9 - below / height * 2.4, 0, 1))
    canvas.fill(0.56 * height + 44 * abs(canvas.x / 120 % 2 - 1) - canvas.y, body)
    return canvas.picture()


def ground() -> Image.Image:
    """The nearest strip: dark dunes with glowing crystals."""
    canvas = Canvas(WIDTH, 260)
    for root, tall in (190, 130), (640, 70), (1130, 150), (1560, 90):
        for lean, share in (-30, 0.62), (32, 0.5), (4, 1):
            pen, top = canvas.at(root + lean * 0.6, 170, lean), -tall * share - 14
            crystal = pen.polygon((0, top), (17, top + 26), (11, 30), (-11, 30), (-17, top + 26))
            canvas.fill(crystal, ramp(pen.y / top, INK, "#1d4f9c", "#37d5f0"))
            canvas.fill(np.maximum(crystal, -pen.x), "#c8fdff", 0.5 * pen.y / top)
    turn = 2 * np.pi * canvas.x / WIDTH
    canvas.fill(142 + 12 * np.sin(4 * turn + 2) + 6 * np.sin(7 * turn) - canvas.y, "#0a041c")
    return canvas.picture()


def coverage(shape: Shape, size: tuple[int, int]) -> Field:
    """How much of each pixel a shapely shape covers."""
    mask = Image.new("L", (4 * size[0], 4 * size[1]))
    draw = ImageDraw.Draw(mask)
    for part in getattr(shape, "geoms", [shape]):
        for index, ring in enumerate((part.exterior, *part.interiors)):
            draw.polygon([(4 * x, 4 * y) for x, y in ring.coords], 0 if index else 255)
    return np.asarray(mask.reduce(4)) / 255


def slanted(word: str, middle: float, baseline: float, height: float) -> Shape:
    step = height / CAPITAL
    letters = unary_union([translate(glyph(c), 790 * n) for n, c in enumerate(word)])
    shape = affine_transform(letters, [step, 0.22 * step, 0, -step, 0, baseline])
    return translate(shape, middle - (shape.bounds[0] + shape.bounds[2]) / 2)


def extruded(shape: Shape) -> Shape:
    return unary_union([translate(shape, -n / 4, n) for n in range(19)])


def logo() -> Image.Image:
    """Letters with a gradient and depth, which a [text] cannot have."""
    size = 1400, 400
    canvas = Canvas(*size)
    upper, lower = slanted("DUSK", 720, 146, 116), slanted("SKIMMER", 700, 344, 164)
    faces = upper.union(lower)
    depth = extruded(faces)
    border = extruded(upper.convex_hull.union(lower.convex_hull)).buffer(13, join_style=2)
    for shape, colour in ((border.buffer(5, join_style=2), "#ff4fa3"), (border, INK),
                          (depth, "#4a1a86"), (faces, "white")):
        canvas.wash(colour, coverage(shape, size))
    gold = ramp((canvas.y - 30) / 116, "#fff7b0", "#ffb347", "#ff4f8b")
    chrome = ramp(np.interp(canvas.y, (180, 268, 270, 344), (0, 0.4, 0.6, 1)),
                  "#2f7bff", "#7fe6ff", "white", "#5a2ab8", "#d04fe0", "#ffd0f0")
    for face, colours in (upper, gold), (lower, chrome):
        canvas.wash(colours, coverage(face.buffer(-2.5, join_style=2), size))
    return canvas.picture()


def ship(flame: float) -> Image.Image:
    """Flies to the right."""
    canvas = Canvas(340, 130, (200, 72))
    x, y = canvas.x, canvas.y
    canvas.fill(canvas.oval(-100, 2, flame, 15), ramp((-100 - x) / flame, "#7ff3ff", "#3d6bff"),
                np.clip(1.2 + (x + 100) / flame, 0, 1), blur=5)
    canvas.fill(canvas.oval(-100, 2, flame * 0.55, 7), "white", blur=4)
    hull = np.minimum(canvas.polygon((-92, -18), (10, -22), (132, 10), (60, 24), (-92, 22)),
                      canvas.oval(-20, 2, 84, 25))

    def part(shape: Field, colour: str | Field) -> None:
        canvas.fill(shape - 3.0, INK)
        canvas.fill(shape, colour)

    part(canvas.polygon((-104, -64), (-80, -64), (-26, -16), (-84, -16)), "#ff3d81")
    part(canvas.box(-98, 2, 12, 16, 4), "#4b3f8f")
    part(canvas.at(22, -17, 10).oval(0, 0, 46, 19), ramp((y + 36) / 26, "#d9fdff", "#1f9be8"))
    part(hull, ramp((y + 22) / 46, "white", "#f0ecff", "#8f86d6"))
    canvas.fill(np.maximum(hull, 84 - x + y), "#ff3d81")
    canvas.fill(np.maximum(hull, abs(70 - x + y) - 4), "#ffb347")
    part(canvas.polygon((-52, 4), (26, 4), (-62, 52), (-92, 52)),
         ramp(y / 52, "#ff6f9f", "#c81e78"))
    return canvas.picture()


def bird(phase: float) -> Image.Image:
    """Flies to the right."""
    canvas = Canvas(100, 120, (52, 60))
    beat = np.cos(2 * np.pi * phase)
    for reach, sweep, colour in (44, 0.1, "#3b1466"), (56, 0.6, INK):
        along = np.clip(-canvas.y / (reach * beat), -1, 2)  # 0 at the body, 1 at the tip
        wing = abs(canvas.x - 4 + sweep * reach * along ** 2) - 15 * (1 - along ** 2)
        canvas.fill(wing, colour, 1.0 * (along > 0))
    canvas.fill(canvas.oval(2, 0, 24, 7), INK)
    canvas.fill(canvas.polygon((-14, 0), (-44, 8), (-40, -6)), INK)
    canvas.fill(canvas.disc(26, -3, 6), INK)
    canvas.fill(canvas.line((28, -3), (37, -1), 1.2), INK)
    return canvas.picture()


def mine() -> Image.Image:
    canvas = Canvas(160, 160, (80, 80))
    for degrees in range(0, 360, 45):
        blade = canvas.at(0, 0, degrees).polygon((-20, -40), (14, -74), (16, -40))
        canvas.fill(blade - 2, INK)
        canvas.fill(blade, "#ffb347")
    canvas.fill(canvas.disc(0, 0, 51), INK)
    canvas.fill(canvas.disc(0, 0, 48), ramp(canvas.disc(0, 0, 0) / 48, INK, "#3a2a78", "#8d7be0"))
    for degrees in range(0, 360, 90):
        canvas.fill(canvas.at(0, 0, degrees).box(0, -38, 4, 11), INK)
    canvas.fill(canvas.disc(0, 0, 27), INK)
    canvas.fill(canvas.disc(0, 0, 22), ramp(canvas.disc(0, 0, 0) / 22, "white", "#ff7a9a", "red"))
    return canvas.picture()


def shard() -> Image.Image:
    canvas = Canvas(40, 40, (20, 20))
    blade = canvas.polygon((-15, 12), (11, -15), (13, 12))
    canvas.fill(blade - 2, INK)
    canvas.fill(blade, "#ffb347")
    return canvas.picture()


def bolt() -> Image.Image:
    canvas = Canvas(180, 40, (160, 20))
    along = np.clip(1 + canvas.x / 160, 0, 1)
    canvas.fill(canvas.line((-150, 0), (0, 0), 10), "#37d5f0", along, blur=14)
    canvas.fill(canvas.line((-150, 0), (0, 0), 4), "white", 1.5 * along)
    return canvas.picture()


def rays() -> Image.Image:
    """Twelve white rays that fade outward."""
    canvas = Canvas(512, 512, (256, 256))
    radius = canvas.disc(0, 0, 0)
    canvas.fill(np.sin(12 * np.arctan2(canvas.y, canvas.x)) * radius / 12, "white",
                np.clip(1 - radius / 256, 0, 1) ** 1.5)
    return canvas.picture().convert("LA")


if __name__ == "__main__":
    for name, picture in {
        "dusk": sky("#0d0630", "#2a0f5e", "#6a1b85", "#d8387f", "#ff9a5c"),
        "night": sky("#040620", "#0a1548", "#173080", "#2a62b0", "#52c4d8"),
        "sun": sun(), "moon": moon(), "logo": logo(), "ground": ground(), "mine": mine(),
        "far": ridge(330, 9, 4, "#ffb48a", "#7a2a96", "#c23f8c"),
        "near": ridge(330, 6, 11, "#ff6fb0", "#2a0f5c", "#531a7c"),
        "ship": sheet([ship(flame) for flame in (92, 74, 84, 66)], 1),
        "bird": sheet([bird((n + 0.25) / 10) for n in range(10)], 10),
        "bolt": bolt(), "shard": shard(), "rays": rays(), "glow": glow(64),
    }.items():
        save(picture, f"arcade/{name}.png")
