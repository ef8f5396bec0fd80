"""A kiosk gets its picture back after each fault, and the scene has kept its state.

A sprite is added before each fault and another during it, so neither a fresh start nor a picture
left over in the card can pass.
"""

import pytest

from stage import Kiosk, difference
from vm import Hardware, Slot, bochs, wait_for

OTHER_SIZE = (800, 600)


@pytest.fixture(scope="module")
def machine(boot):
    with boot(Hardware([bochs(), bochs(*OTHER_SIZE)])) as machine:
        yield machine


@pytest.fixture
def first(machine):
    return Slot(machine, 0)


@pytest.fixture
def second(machine):
    return Slot(machine, 1)


@pytest.fixture(autouse=True)
def one_screen_on_the_first_card(machine, first, second):
    machine.output("set -e; test -e /sys/module/bochs || insmod /lib/modules/bochs.ko\n"
                   f"{first.bind}; {second.bind}; {first.cable_in}; {second.cable_out}")


def playing(stage, scene="five"):
    kiosk = Kiosk(stage, scene)
    kiosk.add_and_see(6)
    return kiosk


def add_while_waiting(kiosk, obstacle=""):
    assert obstacle in kiosk.await_display("waiting")["obstacle"]
    kiosk.ctl("add")


def assert_recovered(kiosk, times=1):
    status = kiosk.status()
    assert (status["display"], status["obstacle"], status["recoveries"]) == ("on", None, times)


def test_it_waits_for_a_driver_that_loads_late(stage):
    stage.machine.output("rmmod bochs && ! test -e /dev/dri")
    kiosk = Kiosk(stage, "sized")
    add_while_waiting(kiosk, "no card")
    kiosk.recover("no card at the start", "insmod /lib/modules/bochs.ko", kiosk.picture(6))


def test_it_waits_for_a_screen_that_is_switched_on_late(stage, first):
    stage.machine.output(first.cable_out)
    kiosk = Kiosk(stage, "sized")
    add_while_waiting(kiosk, "connected")
    kiosk.recover("no screen at the start", first.cable_in, kiosk.picture(6))


def test_it_takes_over_from_a_splash_screen(stage):
    splash = stage.start("kmsprite run /scenes/still.ini")
    stage.await_screen(stage.render("still")[0])
    kiosk = Kiosk(stage, "sized")
    add_while_waiting(kiosk, "another program")
    kiosk.recover("card held at the start", f"kill {splash.pid}", kiosk.picture(6))


def test_a_still_scene_is_back_each_time_the_cable_is(stage, first):
    kiosk = playing(stage)
    for sprites in (7, 8):
        stage.machine.output(first.cable_out)
        add_while_waiting(kiosk, "connected")
        kiosk.recover("cable out and in", first.cable_in, kiosk.picture(sprites))
    assert_recovered(kiosk, times=2)


@pytest.mark.parametrize("fault, cure", [("cable_out", "cable_in"), ("unbind", "bind")])
def test_a_moving_scene_goes_on_unseen_during_a_fault(stage, first, fault, cure):
    kiosk = Kiosk(stage, "drifting")
    wait_for("the scene to appear", stage.shows_a_scene)
    kiosk.ctl("remove")
    stage.machine.output(getattr(first, fault))
    before = kiosk.await_display("waiting")
    stage.machine.output("sleep 0.5")
    after = kiosk.status()
    assert after["frames"] == before["frames"]
    assert after["scene_ms"] - before["scene_ms"] >= 480

    stage.machine.output(getattr(first, cure))
    wait_for("more frames", lambda: kiosk.status()["frames"] > after["frames"] + 5)
    kiosk.ctl("pause")
    screen = stage.await_standstill()
    assert_recovered(kiosk)

    # The frame may be from anywhere within a millisecond of the report's time.
    scene_ms = kiosk.status()["scene_ms"]
    moments = (f"{round(scene_ms * 50) + step}/50000s" for step in range(-25, 51))
    frames = (stage.render("drifting", start=moment, options=["--do", "0s remove"])[0]
              for moment in moments)
    assert any(difference(screen, frame) is None for frame in frames)


@pytest.mark.parametrize("scene", ["sized", "centred"], ids=["scaled", "laid out anew"])
def test_it_moves_to_another_screen_of_another_size(stage, first, second, scene):
    kiosk = playing(stage, scene)
    stage.machine.output(first.cable_out)
    add_while_waiting(kiosk)
    kiosk.recover("another screen", second.cable_in, kiosk.picture(7, OTHER_SIZE), card=1)
    assert_recovered(kiosk)


def test_it_finds_its_card_again_under_another_number(stage, first):
    kiosk = playing(stage)
    old_node = first.node()
    # A card that is still open somewhere keeps its number taken.
    holder = stage.start(f"sleep 999 <{old_node}")
    wait_for("the card to be open", lambda: old_node in holder.open_files())
    stage.machine.output(first.unbind)
    add_while_waiting(kiosk)
    kiosk.recover("card back under another number", first.bind, kiosk.picture(7))
    assert kiosk.status()["device"] == first.node() != old_node
    assert_recovered(kiosk)


def test_it_follows_when_one_card_replaces_another_under_a_sleeping_scene(stage, first, second):
    """As when the real driver takes over from simpledrm, which this kernel lacks."""
    stage.machine.output(second.unbind)
    kiosk = playing(stage, "sized")
    kiosk.recover("one card replaced by another", f"{first.unbind}; {second.bind}",
                  kiosk.picture(6, OTHER_SIZE), card=1)
    assert_recovered(kiosk)


def test_while_it_waits_it_logs_once_sleeps_and_feeds_the_watchdog(stage, first):
    """syslogd stands in for systemd: it writes down each datagram that comes to /dev/log."""
    machine = stage.machine
    stage.start("syslogd -n -O /run/heard")
    wait_for("syslogd", lambda: machine.succeeds("test -S /dev/log"))
    kiosk = Kiosk(stage, "five", launcher="env NOTIFY_SOCKET=/dev/log WATCHDOG_USEC=1500000 {}")
    kiosk.add_and_see(6)
    log_before = kiosk.process.stderr()
    machine.output(first.cable_out)
    add_while_waiting(kiosk)

    process = f"/proc/{kiosk.process.pid}"
    look = (f"awk '/ctxt_switches/ {{ n += $2 }} END {{ print n }}' {process}/status"
            f"; awk '{{ print $14 + $15 }}' {process}/stat"
            "; grep -c WATCHDOG=1 /run/heard")
    figures = [int(word) for word in machine.output(f"{look}; sleep 3; {look}").split()]
    wakes, busy_ticks, heartbeats = (new - old for old, new in zip(figures, figures[3:]))
    assert heartbeats >= 4
    assert wakes <= 10 * heartbeats  # Waking for each refresh would make it 30 times.
    assert busy_ticks <= 10 * heartbeats  # Spinning would make it 50 times.
    assert "STATUS=Waiting for a screen" in machine.output("cat /run/heard")
    [line] = kiosk.process.stderr().removeprefix(log_before).splitlines()
    assert "connected" in line
    kiosk.recover("cable out for long", first.cable_in, kiosk.picture(7))


def test_blank_powers_the_display_down_until_it_is_taken_back(stage, first):
    kiosk = playing(stage)
    assert "\tactive=1" in first.state()
    kiosk.ctl("blank on")
    wait_for("the CRTC to be off", lambda: "\tactive=0" in first.state())
    kiosk.ctl("add")
    assert kiosk.status()["display"] == "blank"
    assert "\tactive=0" in first.state()

    kiosk.ctl("blank off")
    stage.await_screen(kiosk.picture(7))
    assert "\tactive=1" in first.state()
    assert_recovered(kiosk, times=0)
