#!/usr/bin/python3
"""Draws assets/builtin/sans.ttf, a round monoline sans, and spaces and kerns it by its shapes."""

import math
import unicodedata
from pathlib import Path
from typing import Any

from fontTools.fontBuilder import FontBuilder  # type: ignore
from fontTools.pens.ttGlyphPen import TTGlyphPen  # type: ignore
from fontTools.ttLib import newTable  # type: ignore
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0  # type: ignore
from shapely.affinity import rotate, scale, translate  # type: ignore
from shapely.geometry import LineString, Point, Polygon, box  # type: ignore
from shapely.geometry.polygon import orient  # type: ignore
from shapely.ops import unary_union  # type: ignore

from sans_strokes import MARKS, SAME_SHAPE, SMALL_CAPITALS, SPACING_MARKS, STROKES

Shape = Any
PEN = 44  # its radius, in thousandths of the em
ASCENT, DESCENT, CAPITAL, SMALL = 960, 260, 718, 528
BEARING, DIGIT_WIDTH, SPACE_WIDTH = 66, 590, 270
BANDS = range(-240, 960, 40)
ACCENTED = [*range(0xc0, 0x180), *range(0x218, 0x21c), *map(ord, "ЁёЙйЇїЎўάέήίόύώϊϋΪΫ")]


def points(stroke: str) -> list[tuple[float, float]]:
    path = []
    for step in stroke.split():
        x, y, *arc = map(float, step.split(","))
        across, up, start, end = arc or (0, 0, 0, 0)
        count = math.ceil(abs(end - start) / 2)
        for i in range(count + 1):
            angle = math.radians(start + (end - start) * i / max(count, 1))
            path.append((x + across * math.cos(angle), y + up * math.sin(angle)))
    return path


def draw(strokes: str, pen: float = PEN, across: float = 1, up: float = 1) -> Shape:
    parts = []
    for stroke in strokes.split("; "):
        if stroke.startswith("="):
            parts.append(draw(STROKES[stroke[1]], pen, across, up))
            continue
        path = [(x * across, y * up + PEN) for x, y in points(stroke)]
        parts.append(LineString(path).buffer(pen) if path[1:] else Point(path).buffer(pen + 16))
    return unary_union(parts)


def miniature(text: str, x: float, y: float) -> Shape:
    return translate(draw(STROKES[text], 32, 0.52, 0.52), x, y)


def in_a_row(*shapes: Shape, gap: float = 90) -> Shape:
    row = shapes[0]
    for shape in shapes[1:]:
        row = row.union(translate(shape, row.bounds[2] + gap - shape.bounds[0]))
    return row


def symbols(shapes: dict[str, Shape]) -> dict[str, Shape]:
    turns = [(400 if i % 2 == 0 else 165, math.pi * i / 5) for i in range(10)]
    star = Polygon([(r * math.sin(a), 325 + r * math.cos(a)) for r, a in turns]).buffer(12)
    ring, slash = draw("340,315,340,340,0,360", 30), draw("0,0 330,630", 32)
    return {
        "★": star, "☆": star.difference(star.buffer(-50)), "•": Point(0, 330).buffer(115),
        "©": ring.union(miniature("C", 195, 151)), "®": ring.union(miniature("R", 250, 151)),
        "™": in_a_row(miniature("T", 0, 310), miniature("M", 0, 310), gap=50),
        "¡": rotate(shapes["!"], 180, (0, 270)), "¿": rotate(shapes["?"], 180, (0, 270)),
        "Ĳ": in_a_row(shapes["I"], shapes["J"]), "ĳ": in_a_row(shapes["i"], shapes["j"], gap=10),
        "ŉ": in_a_row(shapes["’"], shapes["n"], gap=40),
        **{c: in_a_row(draw("0,520 40,660", 36), shapes[plain], gap=-80 if c == "Ά" else 30)
           for c, plain in zip("ΆΈΉΊΌΎΏ", "ΑΕΗΙΟΥΩ")},
        **{c: miniature(plain, 0, 350) for c, plain in zip("¹²³ªº", "123ao")},
        **{c: in_a_row(miniature(top, 0, 310), slash, miniature(bottom, 0, -10), gap=-45)
           for c, top, bottom in zip("¼½¾", "113", "424")},
    }


def accent(letter: str, shape: Shape, mark: str) -> Shape:
    """The mark, moved to its place on the letter."""
    left, _, right, top = shape.bounds
    x = 0 if letter in "hlLȷ" and mark < "\u0326" else (left + right) / 2
    if mark == "\u0327" and letter in "GKkLlNnRr":
        mark = "\u0326"
    if mark == "\u0328" and letter not in "U":
        x = right - (150 if letter == "e" else PEN)
    lift = top - SMALL - 15 if mark < "\u0326" and top > 600 else 0
    return translate(draw(MARKS[mark], 36), x, lift)


def profile(shape: Shape) -> dict[int, tuple[float, float]]:
    """The left and right of the ink at each height that has any."""
    cuts = {y: shape.intersection(box(-2000, y, 2000, y + BANDS.step)) for y in BANDS}
    return {y: (cut.bounds[0], cut.bounds[2]) for y, cut in cuts.items() if not cut.is_empty}


def spacing(character: str, shape: Shape) -> tuple[int, int]:
    """The shift and the advance. An open or round side needs less room than a stem."""
    left, _, right, _ = shape.bounds
    if character in "0123456789":
        return round((DIGIT_WIDTH - left - right) / 2), DIGIT_WIDTH
    if not character.isalpha():
        return round(55 - left), round(right - left + 110)
    top = CAPITAL if character.isupper() else SMALL
    rows = [row for y, row in profile(shape).items() if 0 <= y < top - 20]
    left, right = min(row[0] for row in rows), max(row[1] for row in rows)
    room = BEARING + 8 * character.isupper()
    before = room - 0.62 * sum(min(row[0] - left, 120) for row in rows) / len(rows)
    after = room - 0.62 * sum(min(right - row[1], 120) for row in rows) / len(rows)
    return round(before - left), round(before + right - left + after)


def glyphs() -> dict[str, tuple[Shape, int]]:
    """Each character's shape and advance."""
    strokes = {**STROKES, **{c: STROKES[twin] for c, twin in SAME_SHAPE.items()}}
    shapes = {c: draw(path) for c, path in strokes.items() if c != "ĸ"}
    shapes.update({c: draw(strokes[c.upper()], PEN, 0.8, 440 / 630) for c in SMALL_CAPITALS})
    shapes.update({c: draw(MARKS[mark], 36) for c, mark in SPACING_MARKS.items()})
    shapes.update(symbols(shapes), ĸ=shapes["к"])
    spaces = {c: spacing(c, shape) for c, shape in shapes.items()}
    for character in map(chr, ACCENTED):
        letter, *marks = list(unicodedata.normalize("NFD", character))
        if marks and character not in shapes:
            if marks[0] < "\u0326":
                letter = {"i": "ı", "і": "ı", "j": "ȷ"}.get(letter, letter)
            shapes[character] = shapes[letter].union(accent(letter, shapes[letter], marks[0]))
            spaces[character] = spaces[letter]
    return {
        **{c: (translate(shape, spaces[c][0]), spaces[c][1]) for c, shape in shapes.items()},
        **{c: (translate(draw(path, 36), -280), 0) for c, path in MARKS.items()},
        **{c: (Polygon(), SPACE_WIDTH) for c in " \u00a0"},
    }


def kerning(font: dict[str, tuple[Shape, int]]) -> dict[tuple[str, str], int]:
    """Closes up the pairs that nowhere come near each other, such as AV and To."""
    letters = [c for c in font if c.isalpha() and c < "\u0100" and c not in "ªº" or c in ".,"]
    edges = {c: profile(font[c][0]) for c in letters}
    pairs = {}
    for a in letters:
        for b in letters:
            if a not in "AFKLPTVWYfrvwy" and b not in "ATVWYvwy" or a in ".,":
                continue
            gaps = [font[a][1] - right + edges[b][y + dy][0] + abs(dy) * 0.4
                    for y, (_, right) in edges[a].items()
                    for dy in range(-120, 121, 40) if y + dy in edges[b]]
            gap = min(gaps, default=0)
            if gap > 145:
                pairs[a, b] = -round(min((gap - 115) * 0.7, 100))
            elif gaps and gap < 45:
                pairs[a, b] = round(55 - gap)
    return pairs


def outline(shape: Shape) -> Any:
    pen = TTGlyphPen(None)
    for part in [] if shape.is_empty else getattr(shape, "geoms", [shape]):
        part = orient(scale(part, 4, 4, origin=(0, 0)).simplify(2), -1)
        for ring in (part.exterior, *part.interiors):
            first, *rest = [(round(x), round(y)) for x, y in ring.coords[:-1]]
            pen.moveTo(first)
            for point in rest:
                pen.lineTo(point)
            pen.closePath()
    return pen.glyph()


def name(character: str) -> str:
    return f"uni{ord(character):04X}"


def write_font(font: dict[str, tuple[Shape, int]], family: str,
               shifts: dict[tuple[str, str], int], path: Path) -> None:
    """The file has four units to each of ours, so that curves stay smooth when large."""
    named = {".notdef": (Polygon(), SPACE_WIDTH), **{name(c): font[c] for c in sorted(font)}}
    builder = FontBuilder(4000)
    builder.setupGlyphOrder(list(named))
    builder.setupCharacterMap({ord(c): name(c) for c in font})
    builder.setupGlyf({key: outline(shape) for key, (shape, _) in named.items()})
    builder.setupHorizontalMetrics({key: (4 * advance, builder.font["glyf"][key].xMin)
                                    for key, (_, advance) in named.items()})
    builder.setupHorizontalHeader(ascent=4 * ASCENT, descent=-4 * DESCENT)
    builder.setupNameTable({"familyName": family, "styleName": "Regular"})
    builder.setupOS2(usWinAscent=4 * ASCENT, usWinDescent=4 * DESCENT, fsType=0)
    builder.setupPost(keepGlyphNames=False)
    if shifts:
        pairs = KernTable_format_0()
        pairs.coverage = 1
        pairs.kernTable = {(name(a), name(b)): 4 * shift for (a, b), shift in shifts.items()}
        table = builder.font["kern"] = newTable("kern")
        table.version, table.kernTables = 0, [pairs]
    builder.updateHead(created=3_800_000_000, modified=3_800_000_000)  # the same bytes each time
    builder.font.recalcTimestamp = False
    builder.save(path)


def main() -> None:
    font = glyphs()
    write_font(font, "kmsprite Sans", kerning(font),
               Path(__file__).resolve().parents[2] / "assets/builtin/sans.ttf")


if __name__ == "__main__":
    main()
