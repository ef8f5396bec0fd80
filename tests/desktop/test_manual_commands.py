"""The command lines in the README, the manual and the man pages.

Those of other programs install, write to a card or call another host, so they are not run: only
their shell syntax is checked, and that the project's scripts exist.
"""

import os
import re
import shlex
import subprocess

import pytest

from remote_player import PROGRAM, ROOT, Player
from manual import examples  # remote_player has put tests/program on the path

PROGRAMS = {"kmsprite": PROGRAM, "kmsprite-preview": ROOT / "build/kmsprite-preview"}
COMMAND = r"(?:^|[|;&] |sudo |\bdo\s) *(?:build/(?:\w+/)?)?(kmsprite(?:-preview)? .*)"
# A usage line, such as `kmsprite check SCENE...`. test_man_pages.py compares those with --help.
PLACEHOLDER = r"\[.*|[A-Z]{3,}(\.\.\.)?"


def shell_text(example):
    """What is typed, here or through ssh, with a loop's first value in place of its variable."""
    text = example.text.replace("\\\n", "")
    if example.kind == "console":
        text = "\n".join(re.findall(r"^\$ (.*)", text, re.M))
    text = re.sub(r'\bssh \S+ "(.*)"', r"\1", text)
    for name, value in re.findall(r"\bfor (\w+) in (\S+)", text):
        text = re.sub(rf"\${name}\b", value, text)
    return text


def words_of(line):
    """The words of the first command."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    for word in lexer:
        if word[:1] in lexer.punctuation_chars:
            return
        yield word


def command_lines():
    found = {}
    for example in examples("sh", "console", "inline"):
        for line in re.findall(COMMAND, shell_text(example), re.M):
            words = tuple(words_of(line))
            if not any(re.fullmatch(PLACEHOLDER, word) for word in words):
                found.setdefault(words, example)
    return [pytest.param(words, example.page, id=f"{example} {' '.join(words)}")
            for words, example in found.items() if not words[1].startswith("__")]


def stand_in_scene(line):
    """A scene with the variables and texts that a command line names, and room for its part."""
    variables = re.findall(r"\b(?:set|get|inc|dec) ([\w-]+)", line)
    texts = re.findall(r"(?<![\w-])(?:text|show|hide) ([\w-]+)", line)
    return "\n".join(["[scene]", "size = 7680x4320" if "--viewport" in line else "size = 16x16",
                      *(f"[var {name}]" for name in set(variables)),
                      *(f"[text {name}]\ntext = a" for name in set(texts))])


def write_scenes(studio, words, page):
    """A folder my-KIND is copied by `new`, and a cookbook page's file is the scene on that page.
    Any other scene is a stand-in."""
    own = examples("scene", page=page) if page.parent.name == "cookbook" else []
    for word in words:
        kind = re.match(r"my-(\w+)", word)
        if kind and (ROOT / "assets/scenes" / kind[1] / "scene.ini").exists():
            if not (studio.folder / kind[0]).exists():
                studio.new(kind[1])
        elif re.fullmatch(r"[\w-]+\.ini", word):
            studio.write(own[0].text if own else stand_in_scene(" ".join(words)), word)
        elif re.fullmatch(r"my-\w+", word):
            studio.write(stand_in_scene(" ".join(words)), f"{word}/scene.ini")


@pytest.mark.usefixtures("preview_is_built")
@pytest.mark.parametrize("words, page", command_lines())
def test_a_command_line_is_run_or_if_it_needs_a_screen_is_parsed(tmp_path_factory, words, page):
    # No example may touch the machine's own files.
    words = [os.path.basename(word) if word.startswith(("/", "~")) else word for word in words]
    program, command, *rest = words
    player = Player(tmp_path_factory.mktemp("manual"))  # short enough for a socket's path
    studio = player.studio
    if command != "new":
        write_scenes(studio, words, page)

    if command in ("new", "check", "render") and rest:
        studio.output(command, *rest)
    elif command == "ctl" and rest and "watch" not in rest:  # `watch` never ends by itself
        studio.write(stand_in_scene(" ".join(words)), player.scene)
        player.start("--now", "2026-01-01 00:00")  # so that a date of --at is still to come
        if "--socket" in rest:
            rest[rest.index("--socket") + 1] = player.socket
        else:
            rest += ["--socket", player.socket]
        try:
            studio.output(command, *rest, input=b"")
        finally:
            player.kill()
    else:
        # After ctl's action, --help would be a word of that action.
        arguments = [command, "--help", *rest] if command == "ctl" else [command, *rest, "--help"]
        subprocess.run([PROGRAMS[program], *arguments], cwd=studio.folder, check=True)


@pytest.mark.parametrize("example", examples("sh", "console"), ids=str)
def test_a_block_is_valid_shell_and_its_scripts_exist(example):
    text = shell_text(example)
    subprocess.run(["bash", "-n"], input=text, text=True, check=True)
    for script in re.findall(r"^scripts/\S+", text, re.M):
        assert os.access(ROOT / script, os.X_OK), script
