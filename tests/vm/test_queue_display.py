"""The shipped queue display, with a USB keypad and a disk, through a power cut."""

import json
import shutil
import subprocess
from contextlib import contextmanager

import numpy as np
import pytest

from stage import Kiosk, Stage
from vm import Hardware, bochs, wait_for

YELLOW_CARD_BLUE = 120  # The card's blue is 240 at rest, and 59 at the height of a pulse.


@pytest.fixture
def disk(tmp_path):
    path = tmp_path / "disk.img"
    subprocess.check_output(["/sbin/mkfs.ext4", "-q", path, "8M"])
    return path


@pytest.fixture
def power(boot, scenes, disk):
    """Boots into the queue display. After the block QEMU is gone, with no word to the guest."""
    hardware = Hardware([bochs()], extra_modules=["virtio_blk", "crc32c_generic", "ext4"],
                        extra_qemu_arguments=["-drive", f"file={disk},format=raw,if=virtio"])

    @contextmanager
    def switch_on():
        with boot(hardware) as machine:
            machine.plug_keyboard()
            # With so rare a commit, only the player's own syncs bring anything to the disk.
            machine.output("mkdir /disk; mount -t ext4 -o commit=600 /dev/vda /disk")
            stage = Stage(machine, scenes)
            kiosk = Kiosk(stage, "queue/scene", "--kiosk --state /disk/state.json")
            stage.await_keyboards(kiosk.process)
            yield stage

    return switch_on


def numbers(ticket, last1, last2, last3):
    return {"ticket": ticket, "serving": ticket, "last1": last1, "last2": last2, "last3": last3}


def await_numbers(stage, values, *options):
    presets = [f"--set={name}={value}" for name, value in values.items()]
    stage.await_screen(stage.render("queue/scene", options=[*presets, *options])[0])


def card_width(machine, most_blue=255):
    """Along a row above the digits."""
    red, _, blue = np.asarray(machine.screendump())[150].T
    return np.count_nonzero((red > 200) & (blue <= most_blue))


def kept_on(disk):
    """The variables that would survive a power cut now."""
    copy = shutil.copy(disk, disk.with_name("copy.img"))
    subprocess.run(["/sbin/e2fsck", "-p", copy], capture_output=True)
    text = subprocess.run(["/sbin/debugfs", "-R", "cat state.json", copy],
                          capture_output=True).stdout
    return text and json.loads(text)["variables"]


def test_the_keypad_calls_tickets_and_they_survive_a_power_cut(power, disk):
    called = numbers("42", "41", "2", "1")
    with power() as stage:
        machine = stage.machine
        await_numbers(stage, {})
        at_rest = card_width(machine)
        machine.press("kp_add")
        wait_for("the card to grow and turn yellow",
                 lambda: card_width(machine, YELLOW_CARD_BLUE) > 1.03 * at_rest)
        machine.press(*"kp_add kp_0 kp_4 kp_9 backspace kp_1 kp_enter kp_add".split())
        await_numbers(stage, called)
        machine.press("kp_7")
        await_numbers(stage, called, "--do=0s type typed 7")
        wait_for("the numbers to reach the disk", lambda: kept_on(disk) == called)

    with power() as stage:
        await_numbers(stage, called)
        stage.machine.press("kp_add")
        await_numbers(stage, numbers("43", "42", "41", "2"))
