"""Memory and descriptors stay flat over a long life. scripts/soak runs this.

The first tenth of each run warms it up. Memory is what is mapped for data, and what of that is
resident; the lowest of the last few readings counts, as a reading may catch a passing peak.
"""

import itertools
import subprocess
from typing import NamedTuple

import pytest

import conftest
from stage import PROGRAM, SCENE, SOCKET, Kiosk
from vm import Hardware, Slot, bochs, wait_for

boot, scenes, stage = conftest.boot, conftest.scenes, conftest.stage  # those of tests/vm

# The heap's own ups and downs.
SLACK_KB = 64

# Prints the fields of Usage, in their order. smaps_rollup counts the resident pages one by one.
# RssAnon in status is an estimate: Linux 6.1 adds a thread's new pages to it only after 64 page
# faults, so memory from the warm-up can appear there hundreds of reloads later.
USAGE = """awk '/^VmData:/ {{ print $2 }}' /proc/{0}/status
awk '/^Anonymous:/ {{ print $2 }}' /proc/{0}/smaps_rollup
wc -l </proc/{0}/maps; ls /proc/{0}/fd | wc -l"""

CHURN = """count = 5
speed = 1..3 px/frame

[timer more]
every = 70ms
do = add 3

[timer fewer]
every = 1s
do = count 5
"""


class Usage(NamedTuple):
    data_kb: int
    resident_kb: int
    mappings: int
    descriptors: int


def soak(what, times, repeat, pid, shell):
    """Calls repeat(n) until the n add up to `times`."""
    readings = []
    for _ in range(20):
        repeat(times // 20)
        readings.append(Usage(*map(int, shell(USAGE.format(pid)).split())))
    early, late = (Usage(*map(min, *part)) for part in (readings[1:4], readings[-3:]))
    print(f"\n{times:,} {what}: " + ", ".join(
        f"{name} {old} -> {new}" for name, old, new in zip(Usage._fields, early, late)))
    assert late.descriptors <= early.descriptors
    assert late.mappings <= early.mappings
    assert late.data_kb <= early.data_kb + SLACK_KB
    assert late.resident_kb <= early.resident_kb + SLACK_KB


@pytest.fixture(scope="module")
def machine(boot):
    with boot(Hardware([bochs()])) as machine:
        machine.plug_keyboard()
        yield machine


@pytest.fixture
def kiosk(stage):
    kiosk = Kiosk(stage, "five")
    kiosk.add_and_see(6)
    return kiosk


def test_recoveries(stage, kiosk):
    """Every fifth takes the whole card away, and the others the cable."""
    machine, slot = stage.machine, Slot(stage.machine)
    faults = itertools.cycle([(slot.unbind, slot.bind)] + 4 * [(slot.cable_out, slot.cable_in)])

    def recover(times):
        for fault, cure in itertools.islice(faults, times):
            machine.output(fault)
            kiosk.await_display("waiting")
            machine.output(cure)
            kiosk.await_display("on")

    soak("recoveries", 200, recover, kiosk.process.pid, machine.output)
    assert kiosk.status()["recoveries"] == 200
    kiosk.ctl("add")
    stage.await_screen(kiosk.picture(7))


def test_keypad_replugs(stage, kiosk):
    """Unbinding its driver takes the keyboard's node away, as pulling the plug does."""
    machine = stage.machine
    driver = "/sys/bus/hid/drivers/hid-generic"
    name = machine.output("ls /sys/bus/hid/devices").strip()
    is_open = f"ls -l /proc/{kiosk.process.pid}/fd | grep -q /dev/input/event"
    stage.await_keyboards(kiosk.process)

    def replug(times):
        for _ in range(times):
            machine.output(f"echo {name} >{driver}/unbind")
            wait_for("the player to close it", lambda: not machine.succeeds(is_open))
            machine.output(f"echo {name} >{driver}/bind")
            wait_for("the player to open it", lambda: machine.succeeds(is_open))

    soak("keypad replugs", 200, replug, kiosk.process.pid, machine.output)
    machine.press("kp_add")
    stage.await_screen(kiosk.picture(7))


def test_reloads(stage, kiosk):
    def reload(times):
        stage.machine.output(f"for _ in $(seq {times}); do "
                             f"kmsprite ctl --socket {SOCKET} reload || exit; done")

    soak("reloads", 1000, reload, kiosk.process.pid, stage.machine.output)
    stage.await_screen(kiosk.picture(5))


def test_frames(scenes):
    """Four and a half hours of sprites that come and go, and the HUD, drawn on the host."""
    (scenes / "churn.ini").write_text(SCENE.format(CHURN))
    frame_bytes = len(b"P6\n64 48\n255\n") + 64 * 48 * 3
    command = [PROGRAM, "render", scenes / "churn.ini", "--size", "64x48", "--hud", "time",
               "--frames", "1000100", "-o", "-"]  # It must still be there for the last reading.
    with subprocess.Popen(command, stdout=subprocess.PIPE) as render:
        def watch(frames):
            for _ in range(frames // 100):
                assert len(render.stdout.read(100 * frame_bytes)) == 100 * frame_bytes

        soak("frames", 1_000_000, watch, render.pid,
             lambda script: subprocess.check_output(script, shell=True))
        assert len(render.stdout.read()) == 100 * frame_bytes
    assert render.returncode == 0
