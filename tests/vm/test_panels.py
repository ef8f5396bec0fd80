"""Panels as they are mounted and wired, and a player with few rights."""

import re

import numpy as np
import pytest
from PIL import Image

from stage import Kiosk, difference
from vm import Card, Hardware, Slot, bochs, cirrus, wait_for

TWO_HEADS = Card("virtio_gpu", "virtio-gpu-pci,max_outputs=2,xres=800,yres=600", (800, 600))
# QEMU plugs in only the first head. The second is forced on, and is a panel on its side.
SECOND_HEAD = "video=Virtual-3:e,panel_orientation=right_side_up"
ON_BOCHS = "--connector Virtual-1"

# Runs a command as a user in video and input alone, with nothing to write to but /run.
CONFINE = b"""set -e
chgrp video /dev/dri/card*
chgrp input /dev/input/event*
chmod 660 /dev/dri/card* /dev/input/event*
mount --bind /run /run
for place in $(awk '$2 != "/run" { print $2 }' /proc/mounts); do
    mount -o remount,bind,ro "$place"
done
exec su kiosk -c "exec $*"
"""


@pytest.fixture(scope="module")
def machine(boot):
    hardware = Hardware([bochs(), TWO_HEADS, cirrus()], extra_kernel_arguments=[SECOND_HEAD])
    with boot(hardware) as machine:
        machine.plug_keyboard()
        yield machine


def turned(kiosk, sprites, degrees, size=(640, 480)):
    """The unturned picture, turned clockwise by Pillow."""
    upright = kiosk.picture(sprites, size[::-1] if degrees % 180 else size)
    return upright.rotate(-degrees, expand=True)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_rotate_turns_the_picture_clockwise(stage, degrees):
    """virtio shows only what the damage clips name, so these must be turned too."""
    kiosk = Kiosk(stage, "five", f"--connector Virtual-2 --rotate {degrees}")
    stage.await_screen(turned(kiosk, 5, degrees, TWO_HEADS.size), card=1)
    for sprites in (6, 7, 8):
        kiosk.ctl("add")
        stage.await_screen(turned(kiosk, sprites, degrees, TWO_HEADS.size), card=1)


@pytest.mark.parametrize("option, degrees", [("", 90), ("--rotate 0", 0)])
def test_the_panel_gives_the_rotation_unless_the_option_does(stage, option, degrees):
    """With the panel's right side up, the top of the picture belongs at its right."""
    kiosk = Kiosk(stage, "five", f"--connector Virtual-3 --mode 640x480 {option}")
    stage.await_screen(turned(kiosk, 5, degrees), card=1, head=1)


def test_the_connector_asked_for_gets_the_picture_and_the_other_head_does_not(stage):
    kiosk = Kiosk(stage, "still", "--connector Virtual-3 --mode 800x600 --rotate 0")
    expected = kiosk.picture(200, (800, 600))
    stage.await_screen(expected, card=1, head=1)
    assert difference(stage.machine.screendump(card=1, head=0), expected)
    status = kiosk.status()
    assert (status["device"], status["connector"]) == ("/dev/dri/card1", "Virtual-3")


def active_crtcs(stage):
    return re.findall(r"^\tactive=(\d)$", Slot(stage.machine, 1).state(), re.M)


def test_the_other_head_is_off_while_the_scene_plays_and_on_again_afterwards(stage):
    assert active_crtcs(stage) == ["1", "1"]
    kiosk = Kiosk(stage, "five", "--connector Virtual-2")
    stage.await_screen(kiosk.picture(5, TWO_HEADS.size), card=1)
    # A second descriptor keeps the kernel from restoring its console by itself.
    holder = stage.start("sleep 600 </dev/dri/card1")
    wait_for("the card to be open twice", lambda: "/dev/dri/card1" in holder.open_files())
    assert active_crtcs(stage) == ["1", "0"]
    kiosk.ctl("quit")
    assert kiosk.process.wait() == 0
    assert active_crtcs(stage) == ["1", "1"]


def assert_heads_show(stage, pictures):
    for head, picture in enumerate(pictures):
        stage.await_screen(picture, card=1, head=head)


def test_two_heads_mirror_the_scene_and_go_blank_together(stage):
    kiosk = Kiosk(stage, "five",
                  "--device /dev/dri/card1 --connector all --mode 800x600 --rotate 0")
    for sprites in (5, 6):
        kiosk.ctl(f"count {sprites}")
        assert_heads_show(stage, [kiosk.picture(sprites, (800, 600))] * 2)
    kiosk.ctl("blank on")
    wait_for("both heads to be off", lambda: active_crtcs(stage) == ["0", "0"])
    kiosk.ctl("count 7")
    kiosk.ctl("blank off")
    assert_heads_show(stage, [kiosk.picture(7, (800, 600))] * 2)


def test_two_heads_leave_for_another_console_and_come_back(stage):
    kiosk = Kiosk(stage, "five", "--connector Virtual-2,Virtual-3 --mode 640x480 --rotate 0")
    assert_heads_show(stage, [kiosk.picture(5)] * 2)
    try:
        stage.machine.output("timeout 30 chvt 2")
        assert [output["display"] for output in kiosk.await_display("away")["outputs"]] == [
            "away", "away"]
        kiosk.ctl("add")
    finally:
        stage.machine.output("timeout 30 chvt 1")
    assert_heads_show(stage, [kiosk.picture(6)] * 2)


def test_a_row_shows_the_halves_of_one_picture_and_outlasts_either_cable(stage):
    """The second head is named first, so it has the left half."""
    def halves(sprites):
        whole = kiosk.picture(sprites, (1280, 480))
        return whole.crop((640, 0, 1280, 480)), whole.crop((0, 0, 640, 480))

    stage.machine.write("/run/options.txt", b"connector = Virtual-3,Virtual-2\nlayout = row\n")
    kiosk = Kiosk(stage, "still", "--options /run/options.txt --mode 640x480 --rotate 0")
    assert_heads_show(stage, halves(200))
    for head, name in enumerate(["Virtual-2", "Virtual-3"]):
        plug = (f"echo {{}} >/sys/class/drm/card1-{name}/status; "
                "echo change >/sys/class/drm/card1/uevent")
        stage.machine.output(plug.format("off"))
        try:
            wait_for("the cable to be missed", lambda: [name] == [
                output["connector"] for output in kiosk.status()["outputs"]
                if output["display"] == "waiting"])
            kiosk.ctl("add")
            stage.await_screen(halves(201 + head)[1 - head], card=1, head=1 - head)
        finally:
            stage.machine.output(plug.format("on" if head else "detect"))
        assert_heads_show(stage, halves(201 + head))
    status = kiosk.status()
    assert status["connector"] == "Virtual-3"
    assert [(output["connector"], output["width"], output["display"])
            for output in status["outputs"]] == [("Virtual-3", 640, "on"), ("Virtual-2", 640, "on")]


def top_bits(picture):
    return Image.fromarray(np.asarray(picture) & np.array([0xf8, 0xfc, 0xf8], np.uint8))


def test_rgb565_shows_the_top_bits_of_each_colour(stage):
    kiosk = Kiosk(stage, "five", "--connector VGA-1 --mode 640x480 --format rgb565")
    for sprites in (5, 200):
        kiosk.ctl(f"count {sprites}")
        expected = top_bits(kiosk.picture(sprites))
        wait_for("the picture in 16 bits",
                 lambda: difference(top_bits(stage.machine.screendump(card=2)), expected) is None)
    state = Slot(stage.machine, 2).state()
    assert "allocated by = kmsprite" in state and "format=RG16" in state


@pytest.mark.parametrize("rate, clock_khz", [("59.94", 25175), ("60", 25200)])
def test_a_fractional_rate_is_told_from_the_whole_one(stage, rate, clock_khz):
    """CEA-861 gives both clocks for 640x480."""
    kiosk = Kiosk(stage, "five", f"{ON_BOCHS} --mode 640x480@{rate}")
    kiosk.add_and_see(6)
    assert f'"640x480": 60 {clock_khz} ' in Slot(stage.machine).state()
    assert kiosk.status()["refresh_hz"] == pytest.approx(float(rate), abs=0.005)


def test_it_plays_and_recovers_without_root_on_a_read_only_system(stage):
    machine, slot = stage.machine, Slot(stage.machine)
    machine.write("/run/confine", CONFINE)
    kiosk = Kiosk(stage, "five", f"--kiosk {ON_BOCHS}", launcher="unshare -m sh /run/confine {}")
    process = f"/proc/{kiosk.process.pid}"
    rights = machine.output(f"grep -E '^(Name|Uid|Groups|CapEff):' {process}/status").split()
    assert rights == ["Name:", "kmsprite", "Uid:", *["1001"] * 4, "Groups:", "44", "104",
                      "CapEff:", "0" * 16]
    assert machine.output(f"awk '$4 !~ /^ro/ {{ print $2 }}' {process}/mounts") == "/run\n"

    stage.await_keyboards(kiosk.process)
    machine.press("kp_add")
    stage.await_screen(kiosk.picture(6))
    machine.output(slot.cable_out)
    kiosk.await_display("waiting")
    kiosk.ctl("add")
    kiosk.recover("cable out and in, without root", slot.cable_in, kiosk.picture(7))
    kiosk.ctl("quit")
    assert kiosk.process.wait() == 0
