"""A television's power and remote control over HDMI-CEC, on the kernel's vivid driver.

A message is the sender's and the receiver's address in one byte, an opcode, and operands. The
television is 0, the first playback device 4, and f means everyone. The player's port is 1.0.0.0.
"""

import json
import subprocess
from contextlib import contextmanager

import pytest

from stage import ROOT, Kiosk
from vm import Hardware, bochs, wait_for

KEY_CODES = {"ok": 0x00, "up": 0x01, "down": 0x02, "left": 0x03, "right": 0x04, "power": 0x40,
             **{str(digit): 0x20 + digit for digit in range(10)}}
ACTIVE_SOURCE = "4f 82 10 00"
WAKE, WAKE_WITH_NO_ADDRESS, STANDBY = "40 04", "f0 04", "40 36"


class Television:
    def __init__(self, machine):
        self._machine = machine
        self._listener = machine.start("/run/television listen")
        wait_for("the television", lambda: "ready" in self._listener.stdout())

    def send(self, message):
        """Returns whether the message was acknowledged."""
        return self._machine.succeeds(f"/run/television send {message}")

    def press(self, *keys):
        for key in keys:
            assert self.send(f"04 44 {KEY_CODES[key]:x}") and self.send("04 45")

    def heard(self, message):
        return self._listener.stdout().splitlines().count(message)

    @contextmanager
    def expect_commands(self, *commands):
        """The block must cause just these changes of power and input, in this order."""
        def heard():
            return [line for line in self._listener.stdout().splitlines()
                    if line in (WAKE, WAKE_WITH_NO_ADDRESS, STANDBY, ACTIVE_SOURCE)]
        before = len(heard())
        yield
        wait_for(f"the commands {commands}", lambda: heard()[before:] == list(commands))

    def expect_answer(self, question, answer):
        before = self.heard(answer)
        assert self.send(question)
        wait_for(f"the answer {answer}", lambda: self.heard(answer) == before + 1)

    def await_player(self, present=True):
        wait_for("address 4 to come or go", lambda: self.send("04") == present)


@pytest.fixture(scope="module")
def machine(boot):
    subprocess.run(["make", "--silent", "build/television"], cwd=ROOT, check=True)
    with boot(Hardware([bochs()], extra_modules=["vivid"])) as machine:
        machine.write("/run/television", (ROOT / "build/television").read_bytes())
        machine.output("chmod +x /run/television")
        scene = machine.output("cat /scenes/five.ini") + "\n[keys]\nup = add 10\n"
        machine.write("/scenes/bound.ini", scene.encode())
        yield machine


@pytest.fixture(scope="module")
def television(machine):
    return Television(machine)


def await_sprites(kiosk, count):
    wait_for(f"{count} sprites", lambda: kiosk.status()["sprites"] == count)


def test_probe_says_that_the_remote_needs_the_flag_and_without_it_no_address_is_claimed(
        stage, television):
    inputs = json.loads(stage.machine.output("kmsprite probe --json"))["inputs"]
    remotes = [device for device in inputs if device["name"].startswith("vivid")]
    assert remotes and all("--cec" in device["note"] for device in remotes)
    assert "it needs --cec" in stage.machine.output("kmsprite probe")
    Kiosk(stage, "five")
    assert not television.send("04")


def test_the_player_becomes_the_active_source_gets_keys_and_releases_its_address(stage, television):
    before = television.heard(ACTIVE_SOURCE)
    kiosk = Kiosk(stage, "bound", "--cec")
    wait_for("the announcement", lambda: television.heard(ACTIVE_SOURCE) == before + 1)
    television.press("up")
    await_sprites(kiosk, 15)
    assert "another program has set up /dev/cec0" in kiosk.process.stderr()
    kiosk.ctl("quit")
    assert kiosk.process.wait() == 0
    assert not television.send("04")


def test_the_remote_has_default_keys(stage, television):
    kiosk = Kiosk(stage, "five", "--kiosk --cec")
    television.await_player()
    television.press("4", "2", "ok", "up", "right", "down", "right", "left", "right")
    await_sprites(kiosk, 170)


def test_probe_names_the_keys_and_a_player_keeps_the_power_key_from_the_system(stage, television):
    probe = stage.start("kmsprite probe --input --cec")
    television.await_player()
    television.press("power")
    wait_for("the key's name", lambda: probe.stdout().startswith("power "))
    kiosk = Kiosk(stage, "bound", "--cec")
    television.press("power", "up")
    await_sprites(kiosk, 15)
    probe.signal("INT")
    assert probe.wait() == 0
    assert len(probe.stdout().splitlines()) == 1


def test_the_player_answers_what_a_television_asks(stage, television):
    before = television.heard(ACTIVE_SOURCE)
    Kiosk(stage, "five", "--cec")
    wait_for("the announcement", lambda: television.heard(ACTIVE_SOURCE) == before + 1)
    assert television.send("0f 86 20 00")  # another input is chosen
    television.expect_answer("04 8f", "40 90 00")  # the power is on
    assert television.heard(ACTIVE_SOURCE) == before + 1
    television.expect_answer("0f 86 10 00", ACTIVE_SOURCE)
    television.expect_answer("0f 80 20 00 10 00", ACTIVE_SOURCE)
    television.expect_answer("04 8d 02", "40 8e 00")  # the menu is active
    television.expect_answer("04 46", "40 47 " + b"kmsprite".hex(" "))
    television.expect_answer("04 1a 03", "40 00 1a 00")  # it has no deck


def test_the_television_follows_blank_also_if_it_drops_hot_plug_in_standby(stage, television):
    with television.expect_commands(WAKE, ACTIVE_SOURCE):
        kiosk = Kiosk(stage, "five", "--cec")
    with television.expect_commands(STANDBY):
        kiosk.ctl("blank on")
    with television.expect_commands(WAKE, ACTIVE_SOURCE):
        kiosk.ctl("blank off")
    with television.expect_commands(ACTIVE_SOURCE):
        assert television.send("0f 85")  # which source is active?
    with television.expect_commands(STANDBY):
        assert television.send("0f 86 20 00") and television.send("0f 85")
        television.expect_answer("04 8f", "40 90 00")
        kiosk.ctl("blank on")

    with television.expect_commands(WAKE_WITH_NO_ADDRESS, WAKE, ACTIVE_SOURCE):
        stage.machine.output("/run/television plug 0")
        try:
            with television.expect_commands(WAKE_WITH_NO_ADDRESS):
                kiosk.ctl("blank off")
        finally:
            stage.machine.output("/run/television plug 1")


def test_keys_work_after_a_late_adapter_a_replug_and_a_killed_player(stage, television):
    machine = stage.machine
    machine.output("mv /dev/cec1 /dev/hidden")
    machine.write("/run/options.txt", b"cec = yes\n")
    try:
        kiosk = Kiosk(stage, "bound", "--options /run/options.txt")
    finally:
        machine.output("cp -a /dev/hidden /dev/cec1")
    television.await_player()
    television.press("up")
    await_sprites(kiosk, 15)

    machine.output("/run/television plug 0")
    television.await_player(present=False)
    machine.output("/run/television plug 1")
    television.await_player()
    television.press("up")
    await_sprites(kiosk, 25)

    kiosk.process.signal("KILL")
    kiosk.process.wait()
    kiosk = Kiosk(stage, "bound", "--cec")
    television.expect_answer("04 8f", "40 90 00")
    television.press("up")
    await_sprites(kiosk, 15)
