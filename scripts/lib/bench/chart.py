"""Draws ratios as bars in SVG: a row for each cell, and a panel for each way of measuring."""

import math
from xml.sax.saxutils import escape

Ratios = dict[tuple[str, str], float]  # by the table's title and the row's name

NAMES_WIDTH, PANEL_WIDTH, PANEL_GAP, FIGURE_WIDTH = 185, 230, 16, 44
TOP, ROW_HEIGHT = 84, 18
AHEAD, BEHIND, INK, GRID = "#2a78c2", "#d9662b", "#24292f", "#d8dee4"

# The scale is in powers of two. A bar stops at its ends, so that ratios near 1 can be told apart.
LOWEST, HIGHEST = -2, 4


def text(x: float, y: float, words: str, anchor: str = "start", weight: str = "normal") -> str:
    return (f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" font-weight="{weight}">'
            f"{escape(words)}</text>")


def x_of(ratio: float) -> float:
    """Within a panel."""
    power = math.log2(min(max(ratio, 2.0 ** LOWEST), 2.0 ** HIGHEST))
    return (power - LOWEST) / (HIGHEST - LOWEST) * (PANEL_WIDTH - PANEL_GAP - FIGURE_WIDTH)


def bar(ratio: float, top: int) -> list[str]:
    left, right = sorted((x_of(1), x_of(ratio)))
    return [f'<rect x="{left:.1f}" y="{top + 3}" width="{right - left:.1f}" '
            f'height="{ROW_HEIGHT - 6}" fill="{AHEAD if ratio >= 1 else BEHIND}"/>',
            text(right + 4, top + 13, f"{ratio:.2f}")]


def panel(heading: str, ratios: Ratios, tops: dict[tuple[str, str], int], bottom: int) -> list[str]:
    parts = [text(-8, TOP - 28, heading, weight="bold")]
    for tick in (2.0 ** power for power in range(LOWEST, HIGHEST + 1)):
        parts += [f'<path d="M{x_of(tick):.0f} {TOP - 4}V{bottom}" '
                  f'stroke="{INK if tick == 1 else GRID}"/>',
                  text(x_of(tick), TOP - 9, f"{tick:g}".lstrip("0"), "middle")]
    for cell, ratio in ratios.items():
        parts += bar(ratio, tops[cell])
    return parts


def chart(panels: dict[str, Ratios]) -> str:
    cells = list(dict.fromkeys(cell for ratios in panels.values() for cell in ratios))
    parts = [text(12, 24, "The best peer's figure over kmsprite's. Above 1, kmsprite is ahead. "
                  "A bar stops at the end of the scale.")]
    tops, bottom = {}, TOP
    for table in dict.fromkeys(table for table, _ in cells):
        parts.append(text(12, bottom + 13, table, weight="bold"))
        bottom += ROW_HEIGHT
        for cell in (cell for cell in cells if cell[0] == table):
            parts.append(text(24, bottom + 13, cell[1]))
            tops[cell] = bottom
            bottom += ROW_HEIGHT
    for index, (heading, ratios) in enumerate(panels.items()):
        parts += [f'<g transform="translate({NAMES_WIDTH + index * PANEL_WIDTH})">',
                  *panel(heading, ratios, tops, bottom), "</g>"]
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{NAMES_WIDTH + len(panels) * PANEL_WIDTH}"'
        f' height="{bottom + 12}" font-family="sans-serif" font-size="12" fill="{INK}">',
        '<rect width="100%" height="100%" fill="#fff"/>', *parts, "</svg>\n"])
