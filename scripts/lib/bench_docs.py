"""Runs the benchmark that the arguments name, and puts its results in the manual."""

import math
import os
import platform
import re
import subprocess
import sys
from pathlib import Path
from xml.sax.saxutils import escape

PAGE = Path("docs/performance.md")
CHART = Path("docs/performance.svg")
START, END = "<!-- scripts/bench-docs writes from here -->", "<!-- to here -->"

WIDTH, LEFT, RIGHT, TOP, ROW = 720, 190, 60, 64, 21
AHEAD, BEHIND, INK, GRID = "#2a78c2", "#d9662b", "#24292f", "#d8dee4"


def run(command: list[str]) -> str:
    lines = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bench:
        for line in bench.stdout or []:
            print(line, end="", flush=True)
            lines.append(line)
    if bench.returncode != 0:
        sys.exit(f"bench-docs: the benchmark failed, so {PAGE} stays as it is")
    return "".join(lines)


def processor() -> str:
    found = re.search(r"^(?:model name|Model)\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.M)
    return f"{found[1] if found else platform.machine()}, {len(os.sched_getaffinity(0))} cores"


def ratios(tables: str) -> list[tuple[str, float]]:
    """From the rows that name a scene and a count. The ratio is their last cell but one."""
    rows = re.findall(r"^\| (\w+) +\| +(\d+) \|.*\| +([\d.]+) \| +[\d.]+ \|$", tables, re.M)
    return [(f"{name}, {int(count):,}" if int(count) else name, float(ratio))
            for name, count, ratio in rows]


def text_ratios(tables: str) -> list[tuple[str, float]]:
    """From the rows that name a change of text. The ratio is their last cell."""
    rows = re.findall(r"^\| ([\w ]+ px) +\|.*\| +([\d.]+) \|$", tables, re.M)
    return [(name, float(ratio)) for name, ratio in rows]


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def chart(bars: list[tuple[str, float]]) -> str:
    """Bars grow either way from a ratio of 1, on a scale of powers of two."""
    powers = [math.log2(ratio) for _, ratio in bars]
    low, high = math.floor(min(0, *powers)), math.ceil(max(1, *powers))
    bottom = TOP + ROW * len(bars)

    def x_of(power: float) -> float:
        return LEFT + (power - low) / (high - low) * (WIDTH - LEFT - RIGHT)

    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 16}" '
             f'font-family="sans-serif" font-size="13" fill="{INK}">',
             '<rect width="100%" height="100%" fill="#fff"/>',
             text(16, 26, "kmsprite's speed, as times that of its fastest peer"),
             text(LEFT - 20, TOP - 10, "scene, sprites", "end")]
    for tick in range(low, high + 1):
        parts += [f'<path d="M{x_of(tick):.0f} {TOP - 4}V{bottom}" '
                  f'stroke="{GRID if tick else INK}"/>',
                  text(x_of(tick), TOP - 10, f"{2.0 ** tick:g}", "middle")]
    for row, ((name, ratio), power) in enumerate(zip(bars, powers)):
        y = TOP + ROW * row
        left, right = sorted((x_of(0), x_of(power)))
        parts += [text(LEFT - 20, y + 14, name, "end"),
                  f'<rect x="{left:.1f}" y="{y + 2}" width="{right - left:.1f}" '
                  f'height="{ROW - 6}" fill="{AHEAD if ratio >= 1 else BEHIND}"/>',
                  text(right + 6, y + 14, f"{ratio:.2f}")]
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parts = re.split(f"{START}.*{END}", PAGE.read_text(), flags=re.S)
    if len(parts) != 2:
        sys.exit(f"bench-docs: {PAGE} needs the line {START}, and after it {END}")
    tables = run(sys.argv[1:])
    if not (bars := ratios(tables) + text_ratios(tables)):
        sys.exit("bench-docs: there is no ratio to chart; name some sprites or scenes too")
    CHART.write_text(chart(bars))
    PAGE.write_text(f"{parts[0]}{START}\n\n![A bar for each ratio in the tables]({CHART.name})\n\n"
                    f"Processor: {processor()}.\n{tables}\n{END}{parts[1]}")


if __name__ == "__main__":
    main()
