"""Tab, pressed in each real shell on a terminal."""

import os
import pty
import re
import select
import subprocess

import pytest

from checkout import PROGRAM, actions, commands, long_options, run

TIMEOUT_S = 30

# Each shell finds the installed file by itself. Tab lists the candidates, and Ctrl+T prints <END>.
BASH = r"""
source /usr/share/bash-completion/bash_completion
bind 'set completion-query-items 0'; bind 'set page-completions off'
bind 'TAB: possible-completions'
bind -x '"\C-t": echo "<END>"'
PS1=
"""
ZSH = r"""
fpath=("$XDG_DATA_DIRS/zsh/site-functions" $fpath)
autoload -U compinit; compinit -u -D
zstyle ':completion:*' verbose no
mark() { print '<END>' }; zle -N mark
bindkey -e; bindkey '^I' list-choices; bindkey '^T' mark
LISTMAX=1000 PS1=
"""


def press_tab(command, line, folder, variables):
    """The words that a shell shows in answer."""
    ours, theirs = pty.openpty()
    with subprocess.Popen(["setsid", "--ctty", *command], stdin=theirs, stdout=theirs,
                          stderr=theirs, cwd=folder, env=variables) as shell:
        def exchange(keys, end):
            os.write(ours, keys.encode())
            seen = b""
            while end.encode() not in seen:
                assert select.select([ours], [], [], TIMEOUT_S)[0], seen
                seen += os.read(ours, 4096)
            return re.sub(r"\x1b\[[\d;?]*\w|\a", " ", seen.decode())
        try:
            exchange("", "\x1b[?2004h")  # the line editor has the terminal
            exchange(line + "\x14", "<END>")
            seen = exchange("\t\x14", "<END>")
        finally:
            shell.kill()
            os.close(ours)
            os.close(theirs)
    return set(seen.replace(line, " ").replace(line.strip(), " ").replace("<END>", " ").split())


@pytest.fixture(scope="module", params=["bash", "zsh", "fish"])
def complete(request, tmp_path_factory):
    home, folder = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("work")
    run("make", "install-completion", f"PREFIX={home}")
    (home / ".bashrc").write_text(BASH)
    (home / ".zshrc").write_text(ZSH)
    for name in ("show.ini", "shop.png"):
        (folder / name).touch()
    variables = {"HOME": str(home), "XDG_DATA_DIRS": str(home / "share"), "TERM": "xterm",
                 "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}

    def ask_fish(line):
        listing = subprocess.check_output(["fish", "-c", "complete -C $argv[1]", line],
                                          cwd=folder, env=variables, text=True)
        return {row.split("\t")[0] for row in listing.splitlines()}

    if request.param == "fish":
        return ask_fish
    return lambda line: press_tab([request.param, "-i"], line, folder, variables)


def test_the_first_word_is_a_command_or_a_scene(complete):
    assert complete("kmsprite ") == {*commands(), "show.ini", "shop.png"}


@pytest.mark.parametrize("command", commands())
def test_a_command_has_the_options_of_its_help(complete, command):
    assert complete(f"kmsprite {command} --") == long_options(command)


def test_without_a_command_the_options_are_those_of_run(complete):
    assert complete("kmsprite show.ini --") == long_options("run")


@pytest.mark.parametrize("line", ["ctl", "ctl --socket show.ini"])
def test_ctl_has_the_actions_of_the_scene_parser(complete, line):
    assert complete(f"kmsprite {line} ") == actions() | {"-"}


@pytest.mark.parametrize("line, words", [
    ("--rotate", "0 90 180 270"),
    ("render --hud", "lag time off"),
    ("--format", "xrgb8888 rgb565"),
    ("--touch", "swap-xy invert-x invert-y"),
    ("--sprites", ""),
    ("probe --mode", ""),
    ("--kiosk", "show.ini shop.png"),
    ("check show.ini", "show.ini shop.png"),
    ("render -o", "show.ini shop.png"),
    ("ctl blank", "on off"),
    ("ctl blank on", ""),
    ("ctl hud", "lag time off"),
    ("ctl text", ""),
    ("ctl --socket=show.ini scene", "show.ini shop.png"),
    ("probe", ""),
    ("ctl screenshot", "show.ini shop.png"),
])
def test_a_value_is_one_that_fits(complete, line, words):
    assert complete(f"kmsprite {line} ") == set(words.split())


@pytest.mark.parametrize("line, endings", [
    ("--hud=", {"lag", "time", "off"}),
    ("--report=sho", {"show.ini", "shop.png"}),
    ("--touch swap-xy,inv", {"swap-xy,invert-x", "swap-xy,invert-y"}),
])
def test_a_value_is_completed_inside_a_word(complete, line, endings):
    assert {word.split("=")[-1] for word in complete(f"kmsprite {line}")} == endings
