"""Finds the inner loops of the NEON kernels in object files, and asks llvm-mca for their cycles."""

import argparse
import functools
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .checks import BenchError

CORES = {"A53": "cortex-a53", "A72": "cortex-a72"}
ITERATIONS = 100

TARGET = re.compile(r"0x([0-9a-f]+) <.*>")
BRANCH = re.compile(r"(b\.?(eq|ne|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?(\.w)?|[ct]bn?z) ")
NO_WAY_ON = re.compile(r"(b|b\.w|br|bx) |ret|(pop|ldm)(\.w)? .*pc}|ldr(\.w)? pc")
VECTOR_REGISTER = re.compile(r"\b[vqd]\d+\b")

Code = dict[int, str]  # a function's instructions, by address
Graph = dict[int, list[int]]


@dataclass
class Target:
    name: str
    triple: str
    cores: list[str]


# LLVM has no model of a Cortex-A53 that runs 32-bit code.
TARGETS = {
    "aarch64-linux-gnu": Target("arm64", "aarch64", ["A53", "A72"]),
    "arm-linux-gnueabihf": Target("armhf", "thumbv8a", ["A72"]),
}


def functions_of(listing: str) -> dict[str, Code]:
    """From the output of llvm-objdump. Symbols such as $d only mark data within a function."""
    functions: dict[str, Code] = {}
    code: Code = {}
    for line in listing.splitlines():
        if name := re.fullmatch(r"[0-9a-f]+ <([^$].*)>:", line):
            code = functions[name[1]] = {}
        elif found := re.match(r" *([0-9a-f]+): +\t([a-z].*?)\s*(?:(?:@|//) .*)?$", line):
            code[int(found[1], 16)] = " ".join(found[2].split())
    return functions


def successors_of(code: Code) -> Graph:
    graph: Graph = {address: [] for address in code}
    for address, following in zip(code, list(code)[1:]):
        if not NO_WAY_ON.match(code[address]):
            graph[address].append(following)
    for address, text in code.items():
        if BRANCH.match(text) and (target := TARGET.search(text)) and int(target[1], 16) in code:
            graph[address].append(int(target[1], 16))
    return graph


def back_edges(graph: Graph) -> list[tuple[int, int]]:
    """The steps, from and to, that return to an instruction on the way from the entry."""
    entry = min(graph)
    edges, seen, way = [], {entry}, {entry: iter(graph[entry])}
    while way:
        address = next(reversed(way))
        following = next(way[address], None)
        if following is None:
            del way[address]
        elif following in way:
            edges.append((address, following))
        elif following not in seen:
            seen.add(following)
            way[following] = iter(graph[following])
    return edges


def inner_loops(code: Code) -> list[list[str]]:
    """The longest way round each loop that uses vectors and has no other loop on that way."""
    graph = successors_of(code)
    edges = back_edges(graph)
    heads = {head for _, head in edges}

    @functools.cache
    def longest_way(address: int, head: int) -> tuple[int, ...]:
        """Empty if it cannot return to the head."""
        ways: list[tuple[int, ...]] = [(address,)] if head in graph[address] else []
        ways += [(address, *rest) for following in graph[address]
                 if following not in heads and (rest := longest_way(following, head))]
        return max(ways, key=len, default=())

    loops = [[code[address] for address in longest_way(head, head)] for head in sorted(heads)]
    return [loop for loop in loops if any(VECTOR_REGISTER.search(text) for text in loop)]


def cycles_of(loop: list[str], target: Target, core: str) -> float:
    source = "".join(f"{TARGET.sub('start', text)}\n" for text in ["start:", *loop])
    result = subprocess.run(
        ["llvm-mca", f"-mtriple={target.triple}", f"-mcpu={CORES[core]}",
         f"-iterations={ITERATIONS}", "-all-views=false", "-summary-view"],
        input=source, capture_output=True, text=True)
    total = re.search(r"Total Cycles: +(\d+)", result.stdout)
    if not total or "error:" in result.stderr:  # it goes on without a line that it cannot read
        raise BenchError(f"llvm-mca cannot use a loop:\n{result.stderr}")
    return int(total[1]) / ITERATIONS


def print_table(target: Target, functions: dict[str, Code]) -> None:
    print(f"\n### Inner loops for {target.name}\n\n"
          "Cycles for one turn, as llvm-mca estimates them: a model, not a time.\n")
    print(f"| {'Kernel':24} | Loop | Instructions |", *(f"{core:>7} |" for core in target.cores))
    print(f"|{'-' * 26}|-----:|-------------:|{'--------:|' * len(target.cores)}")
    for name, code in sorted(functions.items()):
        for number, loop in enumerate(inner_loops(code), 1):
            print(f"| {name:24} | {number:4} | {len(loop):12} |",
                  *(f"{cycles_of(loop, target, core):7.1f} |" for core in target.cores), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench", usage=argparse.SUPPRESS)
    parser.add_argument("triplet", choices=TARGETS)
    parser.add_argument("objects", nargs="+", type=Path)
    parser.add_argument("--kernels", nargs="*", default=[], help="the starts of their names")
    options = parser.parse_args()
    target = TARGETS[options.triplet]
    functions = functions_of(subprocess.check_output(
        ["llvm-objdump", "--disassemble", "--no-show-raw-insn", f"--triple={target.triple}",
         "--mcpu=cortex-a72", *options.objects], text=True))
    for start in options.kernels:
        if not any(name.startswith(start) and inner_loops(functions[name]) for name in functions):
            raise BenchError(f'no kernel whose name starts with "{start}" has a NEON loop')
    print_table(target, {name: code for name, code in functions.items()
                         if name.startswith(tuple(options.kernels or [""]))})


if __name__ == "__main__":
    sys.setrecursionlimit(20_000)  # longest_way() goes one call deeper for each instruction
    try:
        main()
    except BenchError as error:
        sys.exit(f"bench: {error}")
