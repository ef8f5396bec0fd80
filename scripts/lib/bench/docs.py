"""Runs the benchmark, and puts its tables and a chart of them in the manual."""

import os
import platform
import re
import subprocess
import sys
from pathlib import Path

from .chart import Ratios, chart
from .checks import BenchError

PAGE = Path("docs/performance.md")
CHART = Path("docs/performance.svg")

# Each part's heading in the chart.
PARTS = {
    "arm64": "arm64: a count, not a time",
    "armhf": "armhf: a count, not a time",
    "host": "Host: time",
}


def processor() -> str:
    found = re.search(r"^(?:model name|Model)\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.M)
    return f"{found[1] if found else platform.machine()}, {len(os.sched_getaffinity(0))} cores"


def measure(part: str) -> str:
    lines = [f"Processor: {processor()}.\n"] if part == "host" else []
    command = ["scripts/bench"] if part == "host" else ["scripts/bench", part]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bench:
        for line in bench.stdout or []:
            print(line, end="", flush=True)
            lines.append(line)
    if bench.returncode != 0:
        raise BenchError(f"the benchmark failed, so the {part} tables stay as they are")
    return "".join(lines)


def split_page(page: str, part: str) -> tuple[str, str, str]:
    """What comes before the part's tables, the tables, and what comes after."""
    start, end = f"<!-- scripts/bench-docs {part} writes from here -->", "<!-- to here -->"
    found = re.fullmatch(f"(.*{start}\n)(.*?)({end}.*)", page, re.S)
    if not found or "<!--" in found[2]:
        raise BenchError(f"{PAGE} needs the line {start}, and after it {end}")
    return found[1], found[2], found[3]


def with_tables(page: str, part: str, tables: str) -> str:
    before, _, after = split_page(page, part)
    return f"{before}\n{tables}\n{after}"


def ratios_of(tables: str) -> Ratios:
    """From every table that has a column "Ratio". Rows of the table of sprites name their count."""
    ratios = {}
    for title, text in re.findall(r"^### (.*)\n((?:(?!#).*\n)*)", tables, re.M):
        for table in re.findall(r"(?:^\|.*\n)+", text, re.M):
            header, _, *rows = [[cell.strip() for cell in line.strip("|").split("|")]
                                for line in table.splitlines()]
            for row in rows if "Ratio" in header else []:
                name = f"{row[0]}, {int(row[1]):,}" if title == "Sprites" else row[0]
                ratios[title, name] = float(row[header.index("Ratio")])
    return ratios


def chart_of(page: str) -> str:
    return chart({heading: ratios_of(split_page(page, part)[1]) for part, heading in PARTS.items()})


def main() -> None:
    parts = sys.argv[1:] or list(PARTS)
    if not set(parts) <= set(PARTS):
        raise BenchError("usage: scripts/bench-docs [host|arm64|armhf]...")
    for part in PARTS:
        split_page(PAGE.read_text(), part)  # fails now, and not after minutes of measuring
    for part in parts:
        tables = measure(part)
        page = with_tables(PAGE.read_text(), part, tables)
        PAGE.write_text(page)
        CHART.write_text(chart_of(page))


if __name__ == "__main__":
    try:
        main()
    except BenchError as error:
        sys.exit(f"bench-docs: {error}")
