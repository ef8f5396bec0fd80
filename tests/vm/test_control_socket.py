"""The control socket, reloads, rest and the service manager's messages."""

import io
import json

from PIL import Image

from stage import difference
from vm import wait_for

SOCKET = "--socket /run/control"


def ctl(stage, action):
    return stage.machine.output(f"kmsprite ctl {SOCKET} {action}")


def status(stage):
    return json.loads(ctl(stage, "status"))


def editable(stage, scene):
    stage.machine.output(f"cp /scenes/{scene}.ini /scenes/edited.ini")


def test_ctl_acts_as_keys_do_and_a_screenshot_is_the_screen(stage):
    player = stage.play("five", f"{SOCKET} --hud off")
    ctl(stage, "count 200")
    expected = stage.render("still")[0]
    stage.await_screen(expected)
    assert status(stage)["sprites"] == 200

    ctl(stage, "screenshot /run/shot.png")
    shot = Image.open(io.BytesIO(stage.machine.run("cat /run/shot.png").stdout))
    assert difference(shot, expected) is None

    refused = stage.machine.run(f"kmsprite ctl {SOCKET} ad")
    assert refused.returncode == 2 and b'did you mean "add"' in refused.stderr
    ctl(stage, "quit")
    assert stage.report_of(player)["sprites"] == 200
    assert not stage.machine.succeeds("test -e /run/control")


def test_a_reload_swaps_in_an_edit_and_a_broken_one_changes_nothing(stage):
    editable(stage, "five")
    player = stage.play("edited", SOCKET)
    editable(stage, "still")
    ctl(stage, "reload")
    assert status(stage)["sprites"] == 200
    stage.await_screen(stage.render("still")[0])

    stage.machine.output("echo 'velocty = 1, 1' >>/scenes/edited.ini")
    refused = stage.machine.run(f"kmsprite ctl {SOCKET} reload")
    assert refused.returncode == 2 and b"edited.ini:12: unknown key" in refused.stderr
    assert difference(stage.machine.screendump(), stage.render("still")[0]) is None

    editable(stage, "five")
    player.signal("HUP")
    stage.await_screen(stage.render("five")[0])


def test_ctl_changes_the_scene_by_the_callers_path_unless_that_is_broken(stage):
    stage.play("five", SOCKET)
    stage.machine.output(f"cd /scenes && kmsprite ctl {SOCKET} scene still.ini")
    stage.await_screen(stage.render("still")[0])
    refused = stage.machine.run(f"kmsprite ctl {SOCKET} scene missing.ini")
    assert refused.returncode == 2 and b"missing.ini" in refused.stderr
    assert status(stage)["scene"] == "/scenes/still.ini"


def test_the_memory_of_large_scenes_goes_back_to_the_system(stage):
    for side in (700, 1000, 1500):
        stage.machine.write(f"/scenes/large{side}.ini", "".join(
            f"[button b{i}]\ntext = x\nsize = {side}x{side - i}\ndo = none\n"
            for i in range(3)).encode())
    player = stage.play("five", SOCKET)

    def resident_kb():
        return int(stage.machine.output(
            f"awk '/^RssAnon/ {{ print $2 }}' /proc/{player.pid}/status"))

    small_kb = resident_kb()
    for side in (1500, 700, 1000, 700):
        ctl(stage, f"scene /scenes/large{side}.ini")
        assert resident_kb() > small_kb + 10_000
    ctl(stage, "scene /scenes/five.ini")
    wait_for("the memory to go back", lambda: resident_kb() < small_kb + 1000)


def test_the_error_screen_stays_until_the_scene_is_mended(stage):
    stage.machine.write("/scenes/edited.ini", b"[scene]\nbackgrund = red\n")
    player = stage.start(f"kmsprite /scenes/edited.ini --error-screen {SOCKET}")
    stage.await_player(player, "the error's band",
                       lambda: stage.machine.screendump().getpixel((0, 240)) == (0x8c, 0x1d, 0x18))
    assert (255, 255, 255) in stage.machine.screendump().getdata()
    assert "edited.ini:2: unknown key" in player.stderr()
    editable(stage, "five")
    ctl(stage, "reload")
    stage.await_screen(stage.render("five")[0])


def test_a_still_scene_draws_nothing_and_sleeps_while_its_time_goes_on(stage):
    player = stage.play("still", SOCKET)
    switches = f"awk '/^voluntary/ {{ print $2 }}' /proc/{player.pid}/status"
    before = status(stage)
    wakes = stage.machine.output(f"{switches}; sleep 2; {switches}").split()
    after = status(stage)
    assert int(wakes[1]) - int(wakes[0]) <= 1
    assert (after["frames"], after["missed"]) == (before["frames"], 0) and after["frames"] <= 2
    assert after["scene_ms"] - before["scene_ms"] >= 1950


def test_a_kiosk_ignores_the_keys_that_would_end_the_show(stage):
    player = stage.play("five", f"{SOCKET} --kiosk")
    stage.machine.press("esc", "q", "ctrl+c", "spc", "ctrl+alt+f2", "kp_add")
    wait_for("the last key to count", lambda: status(stage)["sprites"] == 6)
    assert player.running() and not status(stage)["paused"]
    assert stage.machine.output("cat /sys/class/tty/tty0/active") == "tty1\n"


def test_the_service_manager_hears_ready_and_a_steady_heartbeat(stage):
    """syslogd stands in for systemd: it writes down each datagram that comes to /dev/log."""
    stage.start("syslogd -n -O /run/heard")
    wait_for("syslogd", lambda: stage.machine.succeeds("test -S /dev/log"))
    stage.start("env NOTIFY_SOCKET=/dev/log WATCHDOG_USEC=300000 kmsprite /scenes/still.ini")
    wait_for("heartbeats", lambda: stage.machine.output("cat /run/heard").count("WATCHDOG=1") > 5)
    assert "READY=1 STATUS=Playing on Virtual-1 at 640x480" in stage.machine.output(
        "cat /run/heard")
