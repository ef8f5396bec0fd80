"""The arcade scenes' font: capitals and digits of one width, with cut corners."""

from shapely.affinity import affine_transform  # type: ignore
from shapely.geometry import LinearRing, LineString, Polygon, box  # type: ignore
from shapely.ops import unary_union  # type: ignore

from paint import place
from sans import Shape, write_font

ADVANCE, CAPITAL = 900, 700  # in thousandths of the em
PEN = 0.8  # its radius, in steps of the grid

# Each point is two digits, x and y, on a grid from 0 to 6 with y upward. Commas part the strokes.
RING = "10 01 05 16 56 65 61 50 10"
BOWL = "00 06 56 65 64 53 03"
STROKES = {
    "A": "00 04 26 46 64 60, 02 62", "B": f"{BOWL}, 53 62 61 50 00", "C": "66 16 05 01 10 60",
    "D": "00 06 46 64 62 40 00", "E": "66 06 00 60, 03 43", "F": "66 06 00, 03 43",
    "G": "66 16 05 01 10 60 63 43", "H": "00 06, 60 66, 03 63", "I": "16 56, 10 50, 30 36",
    "J": "66 61 50 10 01 02", "K": "00 06, 03 43 65 66, 43 61 60", "L": "06 00 60",
    "M": "00 06 16 33 56 66 60", "N": "00 06 16 50 60 66", "O": RING, "P": BOWL,
    "Q": f"{RING}, 42 60", "R": f"{BOWL}, 53 62 60", "S": "66 16 05 04 13 53 62 61 50 00",
    "T": "06 66, 36 30", "U": "06 01 10 50 61 66", "V": "06 03 30 63 66",
    "W": "06 00 10 33 50 60 66", "X": "00 66, 06 60", "Y": "06 04 13 53 64 66, 33 30",
    "Z": "06 66 65 01 00 60", "0": RING, "1": "16 36 30, 10 50",
    "2": "06 56 65 64 53 13 02 00 60", "3": "06 56 65 64 53 23, 53 62 61 50 00",
    "4": "06 02 62, 56 50", "5": "66 06 03 53 62 61 50 00", "6": "56 16 05 01 10 50 61 62 53 03",
    "7": "06 66 65 32 30", "8": "13 04 05 16 56 65 64 53 13, 13 02 01 10 50 61 62 53 13",
    "9": "10 50 61 65 56 16 05 04 13 63", "+": "13 53, 31 35", "-": "13 53",
}


def glyph(character: str) -> Shape:
    parts = []
    for stroke in STROKES[character].split(", "):
        path = [divmod(int(point), 10) for point in stroke.split()]
        line = LinearRing(path) if path[0] == path[-1] else LineString(path)
        parts.append(line.buffer(PEN, cap_style=3, join_style=2))
    ink = unary_union(parts).intersection(box(-PEN, -PEN, 6 + PEN, 6 + PEN))
    step = CAPITAL / (6 + 2 * PEN)
    return affine_transform(ink, [step, 0, 0, step, ADVANCE / 2 - 3 * step, PEN * step])


if __name__ == "__main__":
    font = {character: (glyph(character), ADVANCE) for character in STROKES}
    write_font({**font, " ": (Polygon(), ADVANCE // 2)}, "kmsprite Arcade", {},
               place("arcade/arcade.ttf"))
