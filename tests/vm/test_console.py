"""The shell on tty1 hears nothing while the program plays, and is itself again afterwards."""

import signal
import uuid

import pytest

from vm import wait_for

STARTS = pytest.mark.parametrize("on_console", [True, False], ids=["on tty1", "over ssh"])


def console_text(machine):
    return machine.output("cat /dev/vcs1")


def assert_console_works(stage):
    machine = stage.machine
    wait_for("the scene to leave the screen", lambda: not stage.shows_a_scene())
    before = machine.screendump()
    word = uuid.uuid4().hex[:4]
    machine.type(f">/tmp/{word}\n")
    wait_for("the shell to obey", lambda: machine.succeeds(f"test -e /tmp/{word}"))
    assert f">/tmp/{word}" in console_text(machine)
    stage.await_change(before)


@STARTS
def test_keystrokes_never_reach_the_shell(stage, on_console):
    player = stage.play("five", on_console=on_console)
    stage.machine.type(">/tmp/leak\nleak")
    stage.quit(player)
    assert_console_works(stage)
    assert "leak" not in console_text(stage.machine)
    assert not stage.machine.succeeds("test -e /tmp/leak")


def test_keystrokes_of_a_keyboard_plugged_in_late_never_reach_the_shell(stage):
    stage.machine.unplug_keyboard()
    player = stage.play("five")
    stage.machine.plug_keyboard()
    stage.await_keyboards(player)
    stage.machine.type("late\n")
    stage.quit(player)
    assert_console_works(stage)
    assert "late" not in console_text(stage.machine)


@STARTS
@pytest.mark.parametrize("name, status", [
    ("TERM", 0), ("INT", 0), ("SEGV", 128 + signal.SIGSEGV), ("ABRT", 128 + signal.SIGABRT),
])
def test_the_console_takes_typing_after_a_signal(stage, on_console, name, status):
    player = stage.play("five", on_console=on_console)
    player.signal(name)
    assert player.wait() == status
    assert_console_works(stage)


@pytest.mark.parametrize("ending", ["--duration 0.2s", "--mode 123x45"])
def test_the_terminal_has_its_old_settings_afterwards(stage, ending):
    # The shell's line editor sets the terminal too, so only the same command can look.
    script = f"stty -g; kmsprite run {ending} >/dev/null; stty -g"
    process = stage.start(f"sh -c '{script}'", on_console=True)
    assert process.wait() == 0
    before, after = process.stdout().split()
    assert after == before
    assert_console_works(stage)
