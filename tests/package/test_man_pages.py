"""The man pages say what --help and the scene parser's tables say."""

import re
import shutil

import pytest

from checkout import PROGRAM, ROOT, actions, attempt, commands, long_options, run

COMMAND_PAGE = (ROOT / "docs/man/kmsprite.1.scd").read_text()
SCENE_PAGE = (ROOT / "docs/man/kmsprite-scene.5.scd").read_text()

HEADINGS = [*re.findall(r"^## (\[.*\])$", SCENE_PAGE, re.M), "Every layer"]

# A section's keys are in src/scene/sections/KIND.c, and in these files of src/scene.
SHARED_KEYS = {
    "Every layer": ["layer_options"],
    "[sprite NAME]": ["anim_options", "path_options"],
    "[text NAME]": ["text_options"],
    "[button NAME]": ["text_options"],
    "[table NAME]": ["table_looks"],
}


def entries(page, heading):
    """The lines under a heading that an indented paragraph explains."""
    body = re.search(rf"^#+ {re.escape(heading)}\n(.*?)^#", page, re.M | re.S)[1]
    return re.findall(r"^(\S.*)\n\t", body, re.M)


def terms(page, heading):
    return {term for line in entries(page, heading) for term in re.findall(r"\*(.+?)\*", line)}


def keys_in(source):
    key = r'(?:\{|(?:ACTIONS|REPEATED)_KEY\()"([\w-]+)"(?:, parse_|\))'
    return set(re.findall(key, source.read_text()))


def sources_of(heading):
    names = [f"sections/{kind}" for kind in re.findall(r"^\[(\w+)", heading)]
    return [ROOT / f"src/scene/{name}.c" for name in names + SHARED_KEYS.get(heading, [])]


def test_the_commands_are_those_of_help():
    assert terms(COMMAND_PAGE, "COMMANDS") == set(commands())
    synopsis = re.findall(r"^\*kmsprite(?:\* \[\*| )(\w+)\*.*[+_]$", COMMAND_PAGE, re.M)
    assert synopsis == commands()


def test_the_options_are_those_of_help():
    listed = re.findall(r"^  (?:(-.), )?(--[\w-]+)", run(PROGRAM, "--help"), re.M)
    assert terms(COMMAND_PAGE, "OPTIONS") == {name for names in listed for name in names if name}


def test_the_generated_lists_are_current():
    run("/usr/bin/python3", "scripts/lib/update_docs.py", "--check", PROGRAM)


def test_a_list_that_is_out_of_date_is_found_and_rewritten(tmp_path):
    for folder in ("docs", "scripts/lib"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    page = tmp_path / "docs/man/kmsprite.1.scd"
    page.write_text(COMMAND_PAGE.replace("*--seed*", "*--sead*"))
    script = ("/usr/bin/python3", tmp_path / "scripts/lib/update_docs.py")
    result = attempt(*script, "--check", PROGRAM)
    assert result.returncode == 1 and "kmsprite.1.scd" in result.stderr
    run(*script, PROGRAM)
    assert page.read_text() == COMMAND_PAGE


@pytest.mark.parametrize("command", commands())
def test_each_option_names_the_commands_that_take_it(command):
    named = {re.search(r"--[\w-]+", line)[0] for line in entries(COMMAND_PAGE, "OPTIONS")
             if not line.endswith(")") or command in re.findall(r"\w+", line.split("(")[-1])}
    assert named == long_options(command)


@pytest.mark.parametrize("heading", HEADINGS)
def test_a_section_has_the_keys_of_the_parser(heading):
    assert terms(SCENE_PAGE, heading) == set().union(*map(keys_in, sources_of(heading)))


def test_no_section_or_table_of_keys_is_left_out(tmp_path):
    (tmp_path / "scene.ini").write_text("[xxxxxxxxxxxx]\n")
    result = attempt(PROGRAM, "check", tmp_path / "scene.ini")
    kinds = re.search(r"one of (.*)", result.stdout + result.stderr)[1].split(", ")
    assert set(re.findall(r"^## \[(\w+)", SCENE_PAGE, re.M)) == set(kinds)
    tables = {source for source in ROOT.glob("src/scene/**/*.c") if keys_in(source)}
    assert tables - {source for heading in HEADINGS for source in sources_of(heading)} == set()


def test_the_actions_are_those_of_the_parser():
    assert terms(SCENE_PAGE, "ACTIONS") == actions()


def test_the_example_loads(tmp_path):
    shutil.copy(ROOT / "assets/builtin/ball.png", tmp_path / "logo.png")
    (tmp_path / "scene.ini").write_text(SCENE_PAGE.split("```")[1])
    assert ": ok" in run(PROGRAM, "check", tmp_path / "scene.ini")
