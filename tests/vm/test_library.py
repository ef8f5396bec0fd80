"""The installed example, built against the installed library and played with a keypad."""

import os
import re
import shlex
import subprocess

import numpy as np
import pytest

from stage import ROOT
from vm import Hardware, Kernel, Machine, bochs, program_files, wait_for

MIDNIGHT_BLUE = (25, 25, 112)
BAT = np.s_[432:]
ORDINARY_SIGNALS = (1 << 31) - 1
STALL = r"""
#include <kmsprite.h>
#include <stdio.h>
#include <unistd.h>

static void on_frame(struct kmsprite *player, int lag, void *data)
{
    int frame = ++*(int *)data;
    if (frame == 10)
        usleep(500000);
    if (frame == 11) {
        printf("%d\n", lag);
        kmsprite_do(player, "quit");
    }
}

int main(void)
{
    static const char scene[] = "[scene]\nmax-lag = off";
    int frames = 0;
    struct kmsprite *player = kmsprite_create();
    kmsprite_open_display(player, NULL);
    kmsprite_load_memory(player, scene, sizeof scene - 1);
    kmsprite_on_frame(player, on_frame, &frames);
    int status = kmsprite_run(player);
    kmsprite_destroy(player);
    return status;
}
"""
DETOUR = r"""
#include <kmsprite.h>
#include <stdio.h>

int main(void)
{
    static const char scene[] = "[timer end]\nafter = 0s\nrunning = off\ndo = quit";
    struct kmsprite *player = kmsprite_create();
    kmsprite_open_display(player, NULL);
    kmsprite_load_memory(player, scene, sizeof scene - 1);
    kmsprite_do(player, "scene missing.ini");
    int status = kmsprite_run(player);
    printf("%d %.30s\n", status, kmsprite_error(player));
    kmsprite_do(player, "start end");
    printf("%d\n", kmsprite_run(player));
    kmsprite_destroy(player);
}
"""


@pytest.fixture(scope="module")
def machine(boot, tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    subprocess.run(["make", "--silent", "install-library", "install-archives", "install-example",
                    f"PREFIX={prefix}"], cwd=ROOT, check=True)
    example = prefix / "share/kmsprite/example"
    (example / "detour.c").write_text(DETOUR)
    (example / "stall.c").write_text(STALL)
    for name, source, options in [("shared", "catch.c", []), ("static", "catch.c", ["--static"]),
                                  ("detour", "detour.c", []), ("stall", "stall.c", [])]:
        flags = subprocess.check_output(
            ["pkg-config", "--cflags", "--libs", *options, "kmsprite"], text=True,
            env={**os.environ, "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"})
        subprocess.run(["cc", "-Wall", "-Wextra", "-Werror", *options, source, "-o", name,
                        *shlex.split(flags), f"-Wl,-rpath,{prefix}/lib"], cwd=example, check=True)
    files = {**program_files(example / "shared"), "/bin/static": example / "static",
             "/bin/detour": example / "detour", "/bin/stall": example / "stall",
             "/ball.png": example / "ball.png"}
    with Machine(Kernel.fetch(), Hardware([bochs()]), files) as machine:
        machine.plug_keyboard()
        yield machine


def bat_column(machine):
    """Of ten; None until the game shows."""
    screen = np.array(machine.screendump())
    columns = np.flatnonzero((screen[BAT] != MIDNIGHT_BLUE).any(axis=(0, 2)))
    return columns.mean() // 64 if 0 < len(columns) <= 64 else None


@pytest.mark.parametrize("program", ["shared", "static"])
def test_the_example_plays_is_steered_and_quits_in_silence(stage, program):
    machine = stage.machine
    game = stage.start(f"{program} /ball.png")
    stage.await_player(game, "the bat", lambda: bat_column(machine) == 0)
    stage.await_keyboards(game)
    for keys, column in (["kp_6"] * 3, 3), (["kp_4"], 2):
        machine.press(*keys)
        wait_for(f"the bat in column {column}", lambda: bat_column(machine) == column)
    status = machine.output(f"cat /proc/{game.pid}/status")
    masks = re.findall(r"^Sig(?:Blk|Cgt):\s*(\w+)", status, re.M)
    assert [int(mask, 16) & ORDINARY_SIGNALS for mask in masks] == [0, 0]
    picture = machine.screendump()
    picture.save(ROOT / "build/example.png")
    stage.await_change(picture)
    machine.press("esc")
    assert (game.wait(), game.stdout(), game.stderr()) == (0, "", "")


def test_it_says_what_is_lacking(machine):
    result = machine.run("shared /missing.png")
    assert result.returncode == 1 and b"/missing.png" in result.stderr


def test_a_broken_change_of_scene_is_told_and_the_old_scene_plays_on(machine):
    assert machine.output("detour") == '-1 there is no file "missing.ini"\n0\n'


def test_the_frame_after_a_stall_is_told_of_the_refreshes_missed(machine):
    assert int(machine.output("stall")) >= 27  # of the 30 in half a second
