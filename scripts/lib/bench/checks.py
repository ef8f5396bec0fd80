"""Judges the probes of tests/bench/probes.c, before any count is taken."""

import re
from typing import Iterable

LOOP_INSTRUCTIONS = 2
LOOP_TOLERANCE = 0.02  # the kernel's timer adds a little

# The most instructions for each pixel. Each limit lies between the count with NEON and that
# without. SDL2 has no NEON fill or blend for arm64.
PIXMAN_LIMITS = {"pixman fill": 0.7, "pixman blend": 10.0, "pixman stretch": 30.0}
NEON_LIMITS = {
    "arm64": {**PIXMAN_LIMITS, "SDL2 stretch": 30.0},
    "armhf": {**PIXMAN_LIMITS, "SDL2 stretch": 30.0, "SDL2 fill": 0.7, "SDL2 blend": 10.0},
}


class BenchError(Exception):
    pass


def check_probes(architecture: str, lines: Iterable[str]) -> None:
    """Raises unless the clock counts instructions and each peer uses the NEON code that it has."""
    counts = {found[1]: float(found[2]) for line in lines
              if (found := re.fullmatch(r"(.+): (\d+\.\d+)", line))}
    limits = NEON_LIMITS[architecture]
    if missing := [name for name in ["known loop", *limits] if name not in counts]:
        raise BenchError(f"the benchmark printed no figure for: {', '.join(missing)}")
    if abs(counts["known loop"] / LOOP_INSTRUCTIONS - 1) > LOOP_TOLERANCE:
        raise BenchError("the emulator's clock does not count instructions: a loop of "
                         f"{LOOP_INSTRUCTIONS} took {counts['known loop']} ns a turn")
    if slow := [f"{name} takes {counts[name]} instructions a pixel, and its limit is {limit}"
                for name, limit in limits.items() if counts[name] > limit]:
        raise BenchError(f"a peer does not use NEON: {'; '.join(slow)}")
