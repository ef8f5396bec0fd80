"""Writes the lists of options and actions in docs/ from `kmsprite __describe`.

The results are committed, so building the man pages does not run the program, which a cross build
could not do.
"""

import argparse
import json
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

DOCS = Path(__file__).resolve().parents[2] / "docs"
GENERATED = re.compile(r"(scripts/update-docs writes [^\n]*\n).*?(^(?:<!--|;) to here)",
                       re.M | re.S)


class Entry(NamedTuple):
    names: list[str]
    operands: str
    commands: str  # those that take an option; empty for all
    text: str  # Markdown


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def option_entry(option: dict[str, Any], all_commands: set[str]) -> Entry:
    default = option["default"] and f"The default is {option['default']}."
    return Entry([name for name in (option["short_name"], option["name"]) if name],
                 option["operand"] or "",
                 "" if set(option["commands"]) == all_commands else ", ".join(option["commands"]),
                 " ".join(filter(None, [sentence(option["summary"]), default, option["details"]])))


def action_entry(action: dict[str, Any]) -> Entry:
    callers = "`ctl`" if action["name"] == "watch" else "`ctl` and `--do`"
    only = f" Only from {callers}." if action["replies"] else ""
    return Entry([action["name"]], action["usage"], "", sentence(action["summary"]) + only)


def markdown_usage(entry: Entry) -> str:
    return "`" + f"{'`, `'.join(entry.names)} {entry.operands}".strip() + "`"


def markdown_table(heading: list[str], rows: list[list[str]]) -> str:
    def line(cells: list[str]) -> str:
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"
    return "\n" + line(heading) + "|---" * len(heading) + "|\n" + "".join(map(line, rows)) + "\n"


def scdoc_names(entry: Entry) -> str:
    return ", ".join(f"*{name}*" for name in entry.names)


def scdoc_entry(entry: Entry) -> str:
    operands = re.sub(r"[A-Z][A-Zx]*", r"_\g<0>_", entry.operands)
    term = [scdoc_names(entry), operands, entry.commands and f"({entry.commands})"]
    text = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", entry.text)
    text = re.sub(r"[\\*]|\b_|_\b", r"\\\g<0>", text).replace("`", "*")
    lines = textwrap.wrap(text, 72, break_on_hyphens=False, break_long_words=False)
    return " ".join(filter(None, term)) + "\n" + "".join(f"\t{line}\n" for line in lines)


def generate(tables: dict[str, Any]) -> dict[str, str]:
    """The generated part of each page."""
    options = [option_entry(row, {*tables["commands"], "preview"}) for row in tables["options"]]
    actions = [action_entry(row) for row in tables["actions"]]
    of_preview = [entry for entry in options if "preview" in entry.commands or not entry.commands]
    return {
        "commands.md": markdown_table(
            ["Option", "For", "Meaning"],
            [[markdown_usage(entry), entry.commands or "all", entry.text] for entry in options]),
        "scenes.md": markdown_table(
            ["Action", "Effect"], [[markdown_usage(entry), entry.text] for entry in actions]),
        "man/kmsprite.1.scd": "\n".join(map(scdoc_entry, options)),
        "man/kmsprite-scene.5.scd": "\n".join(map(scdoc_entry, actions)),
        "man/kmsprite-preview.1.scd": ",\n".join(map(scdoc_names, of_preview)) + "\n",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a page is out of date")
    parser.add_argument("program")
    arguments = parser.parse_args()

    tables = json.loads(subprocess.check_output([arguments.program, "__describe"]))
    for name, part in generate(tables).items():
        old = (DOCS / name).read_text(encoding="utf-8")
        marks = GENERATED.search(old)
        if not marks:
            sys.exit(f"docs/{name} has lost the two comments around its generated list")
        new = old[:marks.end(1)] + part + old[marks.start(2):]
        if new != old and arguments.check:
            sys.exit(f"docs/{name} is out of date; run scripts/update-docs")
        if new != old:
            (DOCS / name).write_text(new, encoding="utf-8")


if __name__ == "__main__":
    main()
