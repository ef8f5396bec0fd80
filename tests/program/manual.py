"""The examples in the README, the manual and the man pages, found by their form."""

import re
import textwrap
from pathlib import Path
from typing import NamedTuple

from studio import ROOT

MARKDOWN = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PAGES = [*MARKDOWN, *sorted(ROOT.glob("docs/man/*.scd"))]

FENCED = r"^ *```(?P<language>\w*)\n(?P<fenced>(?s:.*?))^ *```$"
INDENTED = r"(?<=\n\n)(?P<indented>(?: {4}.*\n)+)"
INLINE = r"`(?P<inline>[^`]+)`"


class Example(NamedTuple):
    page: Path
    line: int
    kind: str
    text: str

    def __str__(self):
        return f"{self.page.relative_to(ROOT)}:{self.line}"


def kind_of(language, text):
    """The language of a block, told more exactly where its text shows what it is."""
    first = next((line for line in text.splitlines() if line and line[0] not in "#;"), "")
    if re.match(r"\[[a-z]+( \S+)?\]", first):
        return "scene"
    if language in ("", "ini") and re.match(r"[a-z-]+ = ", first):
        return "options"
    if not language and re.match(r"(build/)?kmsprite|scripts/|systemctl |for \w+ in ", first):
        return "sh"
    return language or "plain"


def examples_in(page):
    text = page.read_text()
    for match in re.finditer(f"{FENCED}|{INDENTED}|{INLINE}", text, re.M):
        line = text.count("\n", 0, match.start()) + 1
        if match["inline"]:
            yield Example(page, line, "inline", match["inline"].replace("\n", " "))
        else:
            block = textwrap.dedent(match["fenced"] or match["indented"])
            yield Example(page, line, kind_of(match["language"] or "", block), block)


EXAMPLES = [example for page in PAGES for example in examples_in(page)]


def examples(*kinds, page=None):
    return [example for example in EXAMPLES
            if example.kind in kinds and page in (None, example.page)]
