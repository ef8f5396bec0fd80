"""Gamepads, touch screens, mice and odd keypads, made in the guest through uinput."""

import io
import itertools
import json
import subprocess

import pytest
from PIL import Image

from stage import ROOT, Kiosk, difference
from stage import SOCKET as KIOSK_SOCKET
from vm import wait_for

SOCKET = "--socket /run/control"
GAMEPAD = "BTN_SOUTH BTN_TL BTN_TR BTN_START BTN_SELECT ABS_X ABS_Y"
CHEAP_PAD = "BTN_TRIGGER BTN_TOP2 BTN_PINKIE BTN_BASE3 BTN_BASE4 ABS_X ABS_Y"
HAT = "ABS_HAT0X ABS_HAT0Y"
TOUCH = "INPUT_PROP_DIRECT BTN_TOUCH ABS_X ABS_Y"
MULTITOUCH = "INPUT_PROP_DIRECT ABS_MT_SLOT ABS_MT_TRACKING_ID ABS_MT_POSITION_X ABS_MT_POSITION_Y"
MOUSE = "BTN_LEFT REL_X REL_Y"
KEYPAD = "KEY_NUMLOCK KEY_KP1 KEY_KP2 KEY_KPPLUS KEY_KPMINUS KEY_KPENTER"
PERSONS_PAUSE = "sleep 0.1\n"  # between two keys; anything under 30 ms is taken for a scanner
RED = (255, 0, 0)
SERIALS = itertools.count()

BUTTON = """
[image red]
file = red.png

[button more]
image = red
position = 30, 60
do = add 1
"""


class Gadget:
    def __init__(self, stage, codes, name="Gadget", address=None):
        self._machine = stage.machine
        self._fifo = f"/run/gadget{next(SERIALS)}"
        self.process = stage.start(f"/run/gadget {self._fifo} {name} {address or self._fifo[5:]} "
                                   + codes)
        self.node = wait_for("the device", self.process.stdout).strip()

    def script(self, *frames):
        events = " ".join(f"{frame} SYN_REPORT=0" for frame in frames)
        return f"echo {events} >{self._fifo}.in; read -r _ <{self._fifo}.out\n"

    def send(self, *frames):
        self._machine.output(self.script(*frames))


@pytest.fixture(scope="module", autouse=True)
def guest_files(machine):
    subprocess.run(["make", "--silent", "build/gadget"], cwd=ROOT, check=True)
    machine.write("/run/gadget", (ROOT / "build/gadget").read_bytes())
    machine.output("chmod +x /run/gadget")
    picture = io.BytesIO()
    Image.new("RGB", (20, 20), RED).save(picture, "PNG")
    machine.write("/scenes/red.png", picture.getvalue())


def presses(*codes):
    return [f"{code}={value}" for code in codes for value in (1, 0)]


def write_scene(stage, settings="", sections=BUTTON):
    """The scene "five", with more in it."""
    scene = stage.machine.output("cat /scenes/five.ini").replace("[scene]", f"[scene]\n{settings}")
    stage.machine.write("/scenes/more.ini", (scene + sections).encode())
    return "more"


def play(stage, scene, *gadgets, options=""):
    player = stage.play(scene, f"{SOCKET} {options}")
    assert {gadget.node for gadget in gadgets} <= set(player.open_files())
    return player


def status(stage):
    """Between two answers the player reads its devices, so all that was sent has had its effect."""
    ask = f"kmsprite ctl {SOCKET} status"
    return json.loads(stage.machine.output(f"{ask} >/dev/null && {ask}"))


def sprites(stage):
    return status(stage)["sprites"]


def find_button(stage):
    """The middle of the red square on the panel, in the units of a gadget's sensor."""
    screen = stage.machine.screendump()
    red = [index for index, color in enumerate(screen.getdata()) if color == RED]
    x = sum(index % screen.width for index in red) / len(red)
    y = sum(index // screen.width for index in red) / len(red)
    return 200 + round(3600 * x / screen.width), 200 + round(3600 * y / screen.height)


def tap(x, y):
    return f"ABS_X={x} ABS_Y={y} BTN_TOUCH=1", "BTN_TOUCH=0"


@pytest.mark.parametrize("codes, up, down, back", [
    (f"{HAT} KEY_BACK", "ABS_HAT0Y=-1 ABS_HAT0Y=0", "ABS_HAT0Y=1 ABS_HAT0Y=0", "KEY_BACK"),
    ("BTN_DPAD_UP BTN_DPAD_DOWN", "BTN_DPAD_UP=1 BTN_DPAD_UP=0", "BTN_DPAD_DOWN=1 BTN_DPAD_DOWN=0",
     "BTN_SELECT"),
], ids=["hat", "buttons"])
def test_a_gamepad_counts_repeats_pauses_and_quits(stage, codes, up, down, back):
    pad = Gadget(stage, f"{GAMEPAD} {codes}")
    player = play(stage, "five", pad)
    pad.send(*f"{up} {up} {down}".split(), *presses("BTN_TR", "BTN_TR", "BTN_TL", "BTN_START"))
    report = status(stage)
    assert (report["sprites"], report["paused"]) == (12, True)
    pad.send(up.split()[0])
    wait_for("repeats", lambda: sprites(stage) >= 12 + 4)
    pad.send(up.split()[1], *presses(back))
    assert player.wait() == 0


def test_a_gpio_button_knobs_and_a_pad_without_a_hat_can_be_bound(stage):
    button, pad = Gadget(stage, "KEY_NEXTSONG"), Gadget(stage, CHEAP_PAD)
    relative, absolute = Gadget(stage, "REL_X"), Gadget(stage, "ABS_X")
    absolute.send("ABS_X=3798")
    keys = "[keys]\nnextsong = add 1000\nBTN_DPAD_LEFT = double\nknob_up = add 10\n"
    play(stage, write_scene(stage, sections=keys), button, pad, relative, absolute)
    pad.send("ABS_X=200", "ABS_X=2000")
    assert sprites(stage) == 10
    button.send(*presses("KEY_NEXTSONG"))
    relative.send("REL_X=1", "REL_X=2")
    absolute.send("ABS_X=3799", "ABS_X=200")
    assert sprites(stage) == 1060


def test_back_does_not_end_a_kiosk(stage):
    pad = Gadget(stage, GAMEPAD)
    play(stage, "five", pad, options="--kiosk")
    pad.send(*presses("BTN_SELECT", "BTN_TR"))
    assert sprites(stage) == 10


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_button_is_pressed_where_the_panel_shows_it(stage, rotation):
    panel = Gadget(stage, TOUCH)
    play(stage, write_scene(stage, "size = 200x200\nfit = contain"), panel,
         options=f"--rotate {rotation}")
    x, y = find_button(stage)
    panel.send(*tap(x, y), *tap(4000 - x, y), *tap(x, 4000 - y))
    assert sprites(stage) == 6

    write_scene(stage, "size = 200x200\nfit = cover")
    stage.machine.output(f"kmsprite ctl {SOCKET} reload")
    wait_for("the button to move", lambda: find_button(stage) != (x, y))
    panel.send(*tap(*find_button(stage)))
    assert sprites(stage) == 6


def test_a_multitouch_sensor_that_is_mounted_askew_follows_its_first_finger(stage):
    panel = Gadget(stage, MULTITOUCH)
    play(stage, write_scene(stage), panel, options="--touch swap-xy,invert-x")
    x, y = find_button(stage)
    on_button = f"ABS_MT_POSITION_X={y} ABS_MT_POSITION_Y={4000 - x}"
    elsewhere = "ABS_MT_POSITION_X=2000 ABS_MT_POSITION_Y=2000"
    for first, second in (on_button, elsewhere), (elsewhere, on_button):
        panel.send(f"ABS_MT_SLOT=0 ABS_MT_TRACKING_ID=1 {first}",
                   f"ABS_MT_SLOT=1 ABS_MT_TRACKING_ID=2 {second}",
                   "ABS_MT_SLOT=0 ABS_MT_TRACKING_ID=-1", "ABS_MT_SLOT=1 ABS_MT_TRACKING_ID=-1")
        assert sprites(stage) == 6


def test_a_mouse_and_a_tablet_click_and_the_arrow_goes_by_itself(stage):
    mouse, tablet = Gadget(stage, MOUSE), Gadget(stage, "BTN_LEFT ABS_X ABS_Y")
    play(stage, write_scene(stage), mouse, tablet)
    bare = stage.machine.screendump()
    x, y = find_button(stage)
    tablet.send(f"ABS_X={x} ABS_Y={y}", *presses("BTN_LEFT"))
    assert sprites(stage) == 6
    mouse.send("REL_X=-999 REL_Y=-999", "REL_X=40 REL_Y=70", *presses("BTN_LEFT"))
    assert sprites(stage) == 7

    stage.machine.output(f"kmsprite ctl {SOCKET} count 5")
    mouse.send("REL_X=260 REL_Y=130")
    wait_for("the arrow", lambda: (difference(stage.machine.screendump(), bare) or ())[:2]
             == (300, 200))
    stage.await_screen(bare)
    assert status(stage)["frames"] == status(stage)["frames"]


def test_a_flood_leaves_nothing_held_and_presses_nothing(stage):
    pad, panel = Gadget(stage, f"{GAMEPAD} {HAT}"), Gadget(stage, TOUCH)
    player = play(stage, write_scene(stage), pad, panel)
    bare = stage.machine.screendump()
    finger_down, finger_up = tap(*find_button(stage))
    panel.send(finger_down)
    stage.await_change(bare)
    pad.send("ABS_HAT0Y=1")
    wait_for("the D-pad to remove all that it can", lambda: sprites(stage) == 1)

    player.signal("STOP")
    flood = ["ABS_X=1000", "ABS_X=3000"] * 200
    pad.send("ABS_HAT0Y=0", "BTN_SELECT=1", *flood)
    panel.send(finger_up, *flood)
    player.signal("CONT")
    assert sprites(stage) == 1
    stage.machine.output(f"kmsprite ctl {SOCKET} count 5; sleep 0.3")
    assert sprites(stage) == 5
    panel.send(finger_down, finger_up)
    assert sprites(stage) == 6


def test_a_keypad_acts_once_with_two_nodes_or_numlock_and_two_keypads_both_act(stage):
    first, echo, other = (Gadget(stage, KEYPAD, address=address)
                          for address in ("usb-1/input0", "usb-1/input1", "usb-2/input0"))
    play(stage, "five", first, echo, other)
    stage.machine.output(first.script("KEY_KPPLUS=1") + echo.script(*presses("KEY_KPPLUS"))
                         + first.script("KEY_KPPLUS=0"))
    assert sprites(stage) == 6
    stage.machine.output("".join(node.script(*presses("KEY_KPPLUS")) for node in (first, other)))
    assert sprites(stage) == 8
    digits = [presses("KEY_NUMLOCK", f"KEY_KP{digit}", "KEY_NUMLOCK") for digit in "112"]
    stage.machine.output(PERSONS_PAUSE.join(other.script(*key)
                                            for key in (*digits, presses("KEY_KPENTER"))))
    assert sprites(stage) == 112


def test_a_barcode_scanner_neither_counts_nor_pauses(stage):
    scanner = Gadget(stage, KEYPAD)
    play(stage, "five", scanner)
    for code in ("1211122211121", "12112"):
        scanner.send(*presses(*(f"KEY_KP{digit}" for digit in code), "KEY_KPENTER"))
        status = json.loads(stage.machine.output(f"kmsprite ctl {SOCKET} status"))
        assert (status["sprites"], status["paused"]) == (5, False)


def test_every_kind_of_input_starts_an_idle_timer_again(stage):
    inputs = [(Gadget(stage, MOUSE), ["REL_X=1"]), (Gadget(stage, TOUCH), tap(900, 900)),
              (Gadget(stage, GAMEPAD), presses("BTN_SOUTH"))]
    play(stage, write_scene(stage, sections="[timer rest]\nidle = 200ms\ndo = add 1\n"))
    wait_for("the timer to fire", lambda: sprites(stage) == 6)
    for count, (gadget, frames) in enumerate(inputs, 7):
        gadget.send(*frames)
        wait_for("the timer to fire again", lambda count=count: sprites(stage) == count)


def test_probe_names_devices_keys_and_touches_and_grabs_nothing(stage):
    pad = Gadget(stage, f"{GAMEPAD} {HAT}", "Pad")
    keypad, panel = Gadget(stage, KEYPAD, "Keys"), Gadget(stage, TOUCH, "Panel")
    Gadget(stage, "INPUT_PROP_ACCELEROMETER ABS_X ABS_Y", "Motion")
    for name, codes in ("Button", "BTN_0"), ("Knob", "REL_X"), ("Power", "KEY_POWER"):
        Gadget(stage, codes, name)
    nodes = json.loads(stage.machine.output("kmsprite probe --json"))["inputs"]
    kinds = {node["name"]: node["kind"] for node in nodes}
    assert [kinds[name] for name in ("Pad", "Keys", "Panel", "Motion")] == [
        "gamepad", "keypad", "touch screen", "other"]
    assert [kinds[name] for name in ("Button", "Knob", "Power")] == ["buttons", "knob", "other"]
    notes = {node["name"]: node["note"] for node in nodes}
    assert "another keycode" in notes["Power"] and notes["Button"] is None

    probes = [stage.start("kmsprite probe --input") for _ in range(2)]
    wait_for("the probes", lambda: all("Ctrl+C" in probe.stderr() for probe in probes))
    keypad.send(*presses("KEY_KP1"))
    pad.send("ABS_HAT0X=-1", "ABS_HAT0X=0")
    panel.send(*tap(1100, 3080))
    for probe in probes:
        wait_for("three lines", lambda probe=probe: probe.stdout().count("\n") == 3)
        probe.signal("INT")
        assert probe.wait() == 0
        assert {" ".join(line.split()) for line in probe.stdout().splitlines()} == {
            f"kp1 {keypad.node} Keys", f"BTN_DPAD_LEFT {pad.node} Pad",
            f"(touch at 25%, 80%) {panel.node} Panel"}


def test_the_quiz_is_played_by_touch_and_a_watcher_gets_the_results(stage, tmp_path):
    """The copy keeps two questions, since each answer shows for 2.5 s."""
    machine = stage.machine
    machine.output("cp -r /scenes/quiz /scenes/short; sed -i '4,$d' /scenes/short/questions.csv")
    panel = Gadget(stage, TOUCH)
    kiosk = Kiosk(stage, "short/scene")
    wait_for("the player to open the panel", lambda: panel.node in kiosk.process.open_files())
    watcher = stage.start(f"kmsprite ctl --socket {KIOSK_SOCKET} watch")

    def emitted():
        lines = watcher.stdout().split("\n")[:-1]
        return [event["text"] for event in map(json.loads, lines) if event["event"] == "emit"]

    def is_watching():
        kiosk.ctl("emit hello")
        return emitted()

    def touch(x, y):
        """The 1920x1080 scene is fitted to the width of a screen of 4:3."""
        panel.send(*tap(200 + x * 3600 // 1920, 200 + (y + 180) * 3600 // 1440))

    def read_qr_code():
        machine.screendump().save(tmp_path / "screen.png")
        return subprocess.run(["zbarimg", "--quiet", "--raw", "--nodbus", "-Sdisable",
                               "-Sqr.enable", tmp_path / "screen.png"], capture_output=True,
                              text=True).stdout

    def play_game(language, answers):
        wait_for("the start page", lambda: kiosk.ctl("get page") == "start\n")
        touch(*language)
        for number, answer in enumerate(answers, 1):
            wait_for(f"question {number}", lambda: kiosk.ctl("get number") == f"{number}\n")
            touch(*answer)
        link = wait_for("a QR code", read_qr_code)
        touch(*again)
        return link

    english, german, again = (330, 636), (790, 636), (600, 846)
    second, third = (960, 850), (1530, 850)
    wait_for("the watcher to connect", is_watching)
    assert play_game(english, [second, third]) == "https://example.org/quiz?lang=en&score=2\n"
    assert play_game(german, [third, third]) == "https://example.org/quiz?lang=de&score=1\n"
    kiosk.ctl("quit")
    assert watcher.wait() == 0
    assert [text for text in emitted() if text != "hello"] == [
        "answer en 1 right", "answer en 2 right", "result en 2/2",
        "answer de 1 wrong", "answer de 2 right", "result de 1/2"]
