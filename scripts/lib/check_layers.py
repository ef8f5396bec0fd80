"""Checks that includes in src/ point one way, and that the engine stays exact and pure."""

import re
import sys
from pathlib import Path
from typing import Iterator

# Each layer may also use itself and base.
MAY_USE: dict[str, set[str]] = {
    "base": set(),
    "image": set(),
    "text": {"image"},
    "data": {"image"},
    "engine": set(),
    "render": set(),
    "display": set(),
    "input": set(),
    "media": set(),
    "decoder": {"media"},
    "audio": {"image", "media"},
    "scene": {"image", "text", "data", "media", "audio", "engine"},
    "player": {"image", "text", "data", "media", "audio", "engine", "scene", "render", "display",
               "input"},
    "cli": {"image", "audio", "scene", "display", "input", "player"},
    "library": {"scene", "display", "player"},
    "preview": {"input", "cli"},
}

BANNED_IN_ENGINE = {
    "floating point": r"\b(float|double)\b|<(math|float)\.h>|(?<![\w.])(\d+\.|\.\d|\d+[eE][-+]?\d)",
    "clock": r"<(sys/)?time\.h>|\bmonotonic_ns\b",
    "I/O": r"<(unistd|fcntl)\.h>|\b(fopen|f?printf|f?puts)\b",
}

COMMENT_OR_LITERAL = re.compile(r"""/\*.*?\*/|//[^\n]*|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'""", re.S)


def faults(layer: str, text: str) -> Iterator[tuple[int, str]]:
    """Offsets into the text, each with what is wrong there."""
    if layer not in MAY_USE:
        yield 0, f"{layer} is not a layer; add it to {Path(__file__).name}"
        return
    for include in re.finditer(r'^ *# *include *["<]([^">/]+)/', text, re.MULTILINE):
        if include[1] in {*MAY_USE, ".."} - {layer, "base", *MAY_USE[layer]}:
            yield include.start(), f"{layer}/ may not include {include[1]}/"
    if layer == "engine":
        code = COMMENT_OR_LITERAL.sub(lambda match: " " * len(match[0]), text)
        for what, pattern in BANNED_IN_ENGINE.items():
            for match in re.finditer(pattern, code):
                yield match.start(), f"the engine has no {what}"


def main() -> int:
    status = 0
    for path in sorted(Path("src").glob("*/**/*.[ch]")):
        text = path.read_text()
        for offset, fault in faults(path.parts[1], text):
            line = text.count("\n", 0, offset) + 1
            print(f"{path}:{line}: {fault}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
