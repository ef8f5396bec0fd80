"""Another console gets the screen and the keys, and gives them back."""

import signal
import uuid

import pytest

from stage import Kiosk
from vm import wait_for

STARTS = pytest.mark.parametrize("on_console", [True, False], ids=["on tty1", "over ssh"])


@pytest.fixture(autouse=True)
def on_the_first_console(machine):
    machine.output("timeout 10 chvt 1")


def playing(stage, options, on_console):
    kiosk = Kiosk(stage, "five", options, on_console=on_console)
    stage.await_keyboards(kiosk.process)
    stage.machine.press("kp_add")
    stage.await_screen(kiosk.picture(6))
    return kiosk


def lit_pixels(machine):
    return sum(machine.screendump().convert("L").histogram()[1:])


def assert_shell_takes_typing_and_shows_it(stage, console):
    """The line has = and -, which would change the count, and q, which would quit."""
    machine = stage.machine
    wait_for("the scene to leave the screen", lambda: not stage.shows_a_scene())
    assert machine.output("cat /sys/class/tty/tty0/active") == f"tty{console}\n"
    before = lit_pixels(machine)
    path = f"/tmp/q==-{uuid.uuid4().hex[:4]}"
    machine.type(f">{path}\n")
    wait_for("the shell to obey", lambda: machine.succeeds(f"test -e {path}"))
    assert path in machine.output(f"cat /dev/vcs{console}")
    # More than a blinking cursor has.
    wait_for("the line to be drawn", lambda: lit_pixels(machine) > before + 100)


def assert_it_has_the_keys_again(stage, kiosk):
    stage.await_keyboards(kiosk.process)
    consoles = stage.machine.output("cat /dev/vcs1 /dev/vcs2")
    stage.machine.press("kp_add")
    stage.await_screen(kiosk.picture(7))
    assert kiosk.status()["display"] == "on"
    assert stage.machine.output("cat /dev/vcs1 /dev/vcs2") == consoles


@STARTS
def test_the_keys_switch_to_another_console_and_back(stage, on_console):
    kiosk = playing(stage, "", on_console)
    stage.machine.press("ctrl+alt+f2")
    kiosk.await_display("away")
    assert_shell_takes_typing_and_shows_it(stage, console=2)
    assert kiosk.status()["sprites"] == 6

    stage.machine.press("ctrl+alt+f1")
    stage.await_screen(kiosk.picture(6))
    assert_it_has_the_keys_again(stage, kiosk)


def test_chvt_switches_a_kiosk_away_and_back(stage):
    kiosk = playing(stage, "--kiosk", on_console=False)
    stage.machine.output("timeout 30 chvt 2")
    kiosk.await_display("away")
    assert_shell_takes_typing_and_shows_it(stage, console=2)
    kiosk.recover("console switched back", "timeout 30 chvt 1", kiosk.picture(6))
    assert_it_has_the_keys_again(stage, kiosk)


def test_another_player_may_have_the_card_while_it_is_away(stage):
    kiosk = playing(stage, "--kiosk", on_console=False)
    stage.machine.output("timeout 30 chvt 2")
    other = stage.play("still")
    stage.await_screen(stage.render("still")[0])
    stage.quit(other)
    kiosk.recover("console back from another player", "timeout 30 chvt 1", kiosk.picture(6))


@STARTS
def test_the_console_takes_typing_and_shows_it_after_kill_9(stage, on_console):
    kiosk = playing(stage, "", on_console)
    kiosk.process.signal("KILL")
    assert kiosk.process.wait() == 128 + signal.SIGKILL
    assert_shell_takes_typing_and_shows_it(stage, console=1)
    stage.machine.press("ctrl+alt+f2")
    wait_for("the second console",
             lambda: stage.machine.output("cat /sys/class/tty/tty0/active") == "tty2\n")
