"""The march scene: a snowy Tiled map with a rippling pond, and the penguins who walk it."""

from xml.etree import ElementTree

import numpy as np
from PIL import Image

from paint import Canvas, place, ramp, save, sheet

CELL = 120
COLUMNS, ROWS = 16, 9
SHEET_COLUMNS = 8
RIPPLES = 12
STRIDE = 12
ROUTE = [(1, 1), (9, 1), (9, 3), (14, 3), (14, 7), (7, 7), (7, 6), (1, 6)]
# T and t are trees, o a stone, . a drift, ^ an igloo and ~ a ripple.
SCENERY = ["TtT.  tT . TtTTT",
           "t         .t ^tT",
           "T t     o  . o t",
           ".  ~ ~  .       ",
           "t   ~ ~ t .Tt  T",
           "T .o   . t^ .o t",
           "t       . o t  .",
           "TT.t o         T",
           "TtTT .tT  o.tTtT"]


def cell(x: float = 0) -> Canvas:
    return Canvas(CELL, CELL, (CELL / 2 + x, CELL / 2))


def ground() -> Image.Image:
    canvas = Canvas(COLUMNS * CELL, ROWS * CELL, (CELL / 2, CELL / 2))
    canvas.wash("#e6f0fa")
    corners = [(column * CELL, row * CELL) for column, row in ROUTE]
    legs = zip(corners, corners[1:] + corners[:1])
    trail = np.min([canvas.line(start, end, 50) for start, end in legs], axis=0)
    canvas.fill(trail - 6, "white")
    canvas.fill(trail, ramp(-trail / 16, "#9fbbdf", "#b9d0ec"))
    pond = canvas.box(4.5 * CELL, 3.5 * CELL, 2.2 * CELL, 1.2 * CELL, 130)
    canvas.fill(pond - 14, "white")
    canvas.fill(pond, ramp(-pond / 80, "#8fdbe8", "#45a9d4", "#2f86c2"))
    return canvas.picture()


def tree(size: float) -> Image.Image:
    canvas = Canvas(CELL, CELL, (60, 106), size)
    canvas.fill(canvas.oval(4, 2, 42, 9), "#7c9cc9", 0.4)
    canvas.fill(canvas.box(0, -6, 6, 10, 2), "#6b4a3c")
    for top, half in (-64, 42), (-82, 33), (-100, 23):
        bough = canvas.polygon((0, top), (half, top + half * 1.2), (-half, top + half * 1.2)) - 2
        canvas.fill(bough, "#2f8a7a")
        canvas.fill(np.maximum(bough, -canvas.x), "#1f6a66")
    canvas.fill(np.maximum(bough - 0.5, canvas.y + 86 + 2 * np.cos(canvas.x / 2)), "white")
    return canvas.picture()


def stone() -> Image.Image:
    canvas = cell()
    canvas.fill(canvas.oval(4, 18, 38, 8), "#7c9cc9", 0.4)
    rock = np.maximum(np.minimum(canvas.disc(-6, 12, 26), canvas.disc(20, 16, 14)), canvas.y - 20)
    canvas.fill(rock, "#7c89a8")
    canvas.fill(np.maximum(rock - 1, canvas.y + 2 * np.sin(canvas.x / 4)), "white")
    return canvas.picture()


def drift() -> Image.Image:
    canvas = cell()
    for x, y in (-16, 0), (18, 26):
        crescent = np.maximum(canvas.oval(x, y, 28, 12), -canvas.oval(x, y + 6, 31, 12))
        canvas.fill(crescent, "#c5d8ef")
    return canvas.picture()


def igloo() -> Image.Image:
    canvas = cell()
    canvas.fill(canvas.oval(2, 32, 57, 10), "#7c9cc9", 0.4)
    dome = np.maximum(canvas.disc(0, 22, 50), canvas.y - 34)
    canvas.fill(dome - 2.0, "#8fadd6")
    canvas.fill(dome, ramp(canvas.disc(-20, -14, 0) / 80, "white", "white", "#c5d8ef"))
    joints = np.minimum(abs((canvas.y + 8) % 16 - 8), abs((canvas.x + (canvas.y // 16) * 13) % 26))
    canvas.fill(np.maximum(dome, joints - 0.8), "#a9c2e3")
    for half, colour in (19, "#8fadd6"), (15, "#ffc65c"):
        canvas.fill(np.maximum(canvas.box(0, 40, half, half + 19, half), canvas.y - 35), colour)
    return canvas.picture()


def ripple(phase: float) -> Image.Image:
    canvas = cell()
    for age in phase / 2, phase / 2 + 0.5:
        ring = abs(canvas.oval(0, 0, 4 + 52 * age, 2 + 24 * age)) - 1.5
        canvas.fill(ring, "white", np.sin(np.pi * age) * 0.7)
    return canvas.picture()


def penguin(phase: float, scarf: str, leader: bool) -> Image.Image:
    canvas = Canvas(CELL, CELL, (60, 100), 1 if leader else 0.86)
    sway = np.sin(2 * np.pi * phase)
    canvas.fill(canvas.oval(0, 2, 32, 8), "#4a6ba3", 0.35)
    for side in -1, 1:
        canvas.fill(canvas.oval(side * 13, -1 - 7 * max(0, -side * sway), 11, 5.5), "#ff9f2e")
    pen = canvas.at(0, -3 - 2 * abs(sway), 7 * sway)
    if leader:
        canvas.fill(pen.polygon((33, -88), (49, -77 + 2 * sway), (33, -66)), scarf)
        canvas.fill(pen.line((33, -22), (33, -88), 1.6), "#6b4a3c")
    for side in -1, 1:
        canvas.fill(pen.at(side * 21, -44, -side * 30 + 14 * sway).oval(0, 15, 7, 19), "#1b2444")
    canvas.fill(np.minimum(pen.oval(0, -30, 28, 31), pen.disc(0, -61, 22)), "#27335c")
    canvas.fill(pen.oval(0, -25, 20, 23), "white")
    for side in -1, 1:
        canvas.fill(pen.oval(side * 8, -60, 10, 12), "white")
        canvas.fill(pen.disc(side * 8, -63, 2.8), "#1b2444")
        canvas.fill(pen.disc(side * 13, -56, 3.2), "#ffb9b0")
    canvas.fill(pen.polygon((-6, -59), (6, -59), (0, -51)), "#ff9f2e")
    canvas.fill(pen.line((-18, -44), (18, -44), 5), scarf)
    canvas.fill(pen.line((-11, -43), (-13 - 3 * sway, -26), 4.5), scarf)
    return canvas.picture()


def cut(picture: Image.Image, tiles: list[Image.Image]) -> list[list[int]]:
    """The tile numbers, from 1, of a whole picture. Adds the tiles that are new."""
    def number(x: int, y: int) -> int:
        tile = picture.crop((x, y, x + CELL, y + CELL))
        if tile not in tiles:
            tiles.append(tile)
        return tiles.index(tile) + 1
    return [[number(column * CELL, row * CELL) for column in range(COLUMNS)] for row in range(ROWS)]


def child(parent: ElementTree.Element, tag: str, **values: object) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, {key: str(value) for key, value in values.items()})


def write_map() -> None:
    props = {"T": tree(1), "t": tree(0.78), "o": stone(), ".": drift(), "^": igloo()}
    tiles = [ripple(n / RIPPLES) for n in range(RIPPLES)] + list(props.values())
    numbers = {" ": 0, "~": 1} | {sign: RIPPLES + 1 + n for n, sign in enumerate(props)}
    layers = {"ground": cut(ground(), tiles),
              "scenery": [[numbers[sign] for sign in row] for row in SCENERY]}
    picture = sheet(tiles, SHEET_COLUMNS)
    save(picture, "march/tiles.png")

    root = ElementTree.Element("map", version="1.10", orientation="orthogonal", width=str(COLUMNS),
                               height=str(ROWS), tilewidth=str(CELL), tileheight=str(CELL))
    tileset = child(root, "tileset", firstgid=1, name="snow", tilewidth=CELL, tileheight=CELL,
                    tilecount=picture.height // CELL * SHEET_COLUMNS, columns=SHEET_COLUMNS)
    child(tileset, "image", source="tiles.png", width=picture.width, height=picture.height)
    animation = child(child(tileset, "tile", id=0), "animation")
    for n in range(RIPPLES):
        child(animation, "frame", tileid=n, duration=100)
    for n, (name, rows) in enumerate(layers.items()):
        layer = child(root, "layer", id=n + 1, name=name, width=COLUMNS, height=ROWS)
        lines = ",\n".join(",".join(map(str, row)) for row in rows)
        child(layer, "data", encoding="csv").text = f"\n{lines}\n"
    ElementTree.indent(root, " ")
    ElementTree.ElementTree(root).write(place("march/snow.tmx"), "UTF-8", xml_declaration=True)


if __name__ == "__main__":
    write_map()
    for who, colour in ("leader", "#ee4545"), ("gold", "#ffc233"), ("teal", "#1fbfae"):
        walk = [penguin(n / STRIDE, colour, who == "leader") for n in range(STRIDE)]
        save(sheet(walk, STRIDE), f"march/{who}.png")
