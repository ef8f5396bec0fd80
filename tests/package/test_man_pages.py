"""The man pages say what --help and the scene loader's tables say."""

import re
import shutil

import pytest

from checkout import PROGRAM, ROOT, actions, attempt, commands, long_options, run

COMMAND_PAGE = (ROOT / "docs/man/kmsprite.1.scd").read_text()
SCENE_PAGE = (ROOT / "docs/man/kmsprite-scene.5.scd").read_text()

# The files of src/scene that have the keys of each heading.
KEY_TABLES = {
    "[scene]": ["section_scene"],
    "[image NAME]": ["section_image"],
    "Every layer": ["section_layer"],
    "[sprite NAME]": ["section_sprite", "looks", "march"],
    "[emitter NAME]": ["section_emitter"],
    "[map NAME]": ["section_map"],
    "[text NAME]": ["section_text", "wording"],
    "[button NAME]": ["section_button", "wording"],
    "[timer NAME]": ["section_timer"],
    "[keys]": [],
}


def entries(page, heading):
    """The lines under a heading that an indented paragraph explains."""
    body = re.search(rf"^#+ {re.escape(heading)}\n(.*?)^#", page, re.M | re.S)[1]
    return re.findall(r"^(\S.*)\n\t", body, re.M)


def terms(page, heading):
    return {term for line in entries(page, heading) for term in re.findall(r"\*(.+?)\*", line)}


def keys_in(source):
    return set(re.findall(r'(?:\{|ACTIONS_KEY\()"([\w-]+)"(?:, parse_|\))', source.read_text()))


def test_the_commands_are_those_of_help():
    assert terms(COMMAND_PAGE, "COMMANDS") == set(commands())
    synopsis = re.findall(r"^\*kmsprite(?:\* \[\*| )(\w+)\*.*[+_]$", COMMAND_PAGE, re.M)
    assert synopsis == commands()


def test_the_options_are_those_of_help():
    listed = re.findall(r"^  (?:(-.), )?(--[\w-]+)", run(PROGRAM, "--help"), re.M)
    assert terms(COMMAND_PAGE, "OPTIONS") == {name for names in listed for name in names if name}


@pytest.mark.parametrize("command", commands())
def test_each_option_names_the_commands_that_take_it(command):
    named = {re.search(r"--[\w-]+", line)[0] for line in entries(COMMAND_PAGE, "OPTIONS")
             if not line.endswith(")") or command in re.findall(r"\w+", line.split("(")[-1])}
    assert named == long_options(command)


@pytest.mark.parametrize("heading", KEY_TABLES)
def test_a_section_has_the_keys_of_the_loader(heading):
    sources = [ROOT / f"src/scene/{name}.c" for name in KEY_TABLES[heading]]
    assert terms(SCENE_PAGE, heading) == set().union(*map(keys_in, sources))


def test_no_section_or_table_of_keys_is_left_out(tmp_path):
    (tmp_path / "scene.ini").write_text("[xxxxxxxxxxxx]\n")
    result = attempt(PROGRAM, "check", tmp_path / "scene.ini")
    kinds = re.search(r"one of (.*)", result.stdout + result.stderr)[1].split(", ")
    assert set(re.findall(r"^## \[(\w+)", SCENE_PAGE, re.M)) == set(kinds)
    tables = {source.stem for source in ROOT.glob("src/scene/*.c") if keys_in(source)}
    assert tables == {name for names in KEY_TABLES.values() for name in names}


def test_the_actions_are_those_of_the_loader():
    assert terms(SCENE_PAGE, "ACTIONS") == actions()


def test_the_example_loads(tmp_path):
    shutil.copy(ROOT / "assets/builtin/ball.png", tmp_path / "logo.png")
    (tmp_path / "scene.ini").write_text(SCENE_PAGE.split("```")[1])
    assert ": ok" in run(PROGRAM, "check", tmp_path / "scene.ini")
