"""The program in a guest, and the same program on the host to say what the guest should show."""

import io
import json
import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops

from vm import MachineError, wait_for

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("KMSPRITE", ROOT / "build/kmsprite"))
BACKGROUND = (0x20, 0x50, 0x80)
SOCKET = "/run/kiosk/control"

SCENE = """\
[scene]
background = #205080
seed = 7

[image noise]
file = noise.png

[sprite crowd]
image = noise
position = random
{}
"""
SPRITES = {
    "still": "count = 200",
    "five": "count = 5",
    "moving": "count = 5\nspeed = 1..3 px/frame",
    "other": "count = 9\nspeed = 2..4 px/frame",
    "drifting": "count = 5\nspeed = 20..60 px/s",
}

# Every pixel of its art is opaque or clear, so a blend in hardware is exact.
TICKER = """\
[scene]
[image photo]
file = photo.png
size = 320x320
[image tile]
file = photo.png
frame-size = 16x16

[sprite back]
image = photo
[sprite tile]
image = tile
frames = 0
velocity = 3, 2 px/frame
[text news]
text = The next train is on time, and stops at every station
font-size = 24
antialias = off
position = 0, 170
velocity = -2, 0 px/frame
edge = bounce
"""


def write_scenes(folder):
    noise = np.random.default_rng(1).integers(0, 256, (23, 37, 4), dtype=np.uint8)
    Image.fromarray(noise).save(folder / "noise.png")
    Image.fromarray(np.tile(noise[..., :3], (2, 2, 1))[:32, :64]).save(folder / "photo.png")
    (folder / "ticker.ini").write_text(TICKER)
    for name, sprites in SPRITES.items():
        (folder / f"{name}.ini").write_text(SCENE.format(sprites))
    sized = SCENE.format(SPRITES["five"]).replace("[scene]", "[scene]\nsize = 640x480")
    (folder / "sized.ini").write_text(sized)
    centred = SCENE.format(SPRITES["five"]).replace("random", "0, 0\nanchor = center")
    (folder / "centred.ini").write_text(centred)
    for kind in "queue", "quiz":
        subprocess.check_output([PROGRAM, "new", kind, folder / kind])


def difference(one, other):
    """None for equal pictures, or else where they differ."""
    if one.size != other.size:
        return f"sizes {one.size} and {other.size}"
    return ImageChops.difference(one, other).getbbox()


class Stage:
    """One test's use of a shared machine."""

    def __init__(self, machine, scenes):
        self.machine = machine
        self._scenes = scenes
        self._processes = []

    def render(self, scene, frames=1, start="0s", size=None, options=()):
        """Frames of a scene, drawn with no display at 60 Hz."""
        width, height = size or self.machine.hardware.cards[0].size
        stream = subprocess.check_output([
            PROGRAM, "render", self._scenes / f"{scene}.ini", "-o", "-",
            "--size", f"{width}x{height}", "--frames", str(frames), "--start", start, *options])
        length = len(stream) // frames
        return [Image.open(io.BytesIO(stream[offset:offset + length]))
                for offset in range(0, len(stream), length)]

    def start(self, command, on_console=False):
        self._processes.append(self.machine.start(command, on_console))
        return self._processes[-1]

    def play(self, scene, options="", on_console=False):
        """Returns once the scene is on screen and the player reads every keyboard."""
        player = self.start(f"kmsprite run /scenes/{scene}.ini --report - {options}", on_console)
        self.await_player(player, "the scene to appear", self.shows_a_scene)
        self.await_keyboards(player)
        return player

    def await_player(self, player, what, look):
        def look_while_running():
            assert player.running(), f"the player ended early: {player.stderr()}"
            return look()
        return wait_for(what, look_while_running)

    def await_keyboards(self, player):
        keyboards = self.machine.keyboards()
        self.await_player(player, "the player to open the keyboards",
                          lambda: keyboards <= set(player.open_files()))

    def shows_a_scene(self):
        screen = self.machine.screendump()
        return BACKGROUND in (color for _, color in screen.getcolors(screen.width * screen.height))

    def await_screen(self, expected, card=0, head=0):
        try:
            wait_for("the expected picture",
                     lambda: difference(self.machine.screendump(card, head), expected) is None)
        except MachineError:
            screen = self.machine.screendump(card, head)
            screen.save(ROOT / "build/screen-seen.png")
            expected.save(ROOT / "build/screen-expected.png")
            assert difference(screen, expected) is None, "see build/screen-*.png"

    def await_change(self, picture):
        wait_for("the picture to change", lambda: difference(self.machine.screendump(), picture))

    def await_standstill(self):
        def unchanged_screen():
            before = self.machine.screendump()
            self.machine.run("sleep 0.5")
            return difference(self.machine.screendump(), before) is None and before
        return wait_for("the picture to stand still", unchanged_screen)

    def report_of(self, player):
        assert player.wait() == 0, player.stderr()
        return json.loads(player.stdout())

    def quit(self, player):
        """Esc comes after every key pressed so far, so the report has the effect of them all."""
        self.machine.press("esc")
        return self.report_of(player)

    def clear(self):
        for process in self._processes:
            if process.running():
                self.machine.run(f"kill {process.pid}")
                process.wait()


class Kiosk:
    """A player with a control socket. Asking it wakes it, so look at the screen first."""

    def __init__(self, stage, scene, options="--kiosk", launcher="{}", on_console=False):
        self._stage = stage
        self._scene = scene
        self._machine = stage.machine
        self._machine.output(f"mkdir -p -m 777 {Path(SOCKET).parent}")
        command = f"kmsprite run /scenes/{scene}.ini --socket {SOCKET} {options}"
        self.process = stage.start(launcher.format(command), on_console)
        stage.await_player(self.process, "the player to answer",
                           lambda: self._machine.succeeds(f"kmsprite ctl --socket {SOCKET} status"))

    def ctl(self, action):
        assert self.process.running(), f"the player ended early: {self.process.stderr()}"
        return self._machine.output(f"kmsprite ctl --socket {SOCKET} {action}")

    def status(self):
        return json.loads(self.ctl("status"))

    def await_display(self, state):
        """Returns the status."""
        return wait_for(f"the display to be {state}",
                        lambda: (status := self.status())["display"] == state and status)

    def picture(self, sprites, size=None):
        """What a still scene looks like once it has been brought to so many sprites."""
        return self._stage.render(self._scene, size=size, options=["--sprites", str(sprites)])[0]

    def add_and_see(self, sprites):
        self.ctl(f"count {sprites}")
        self._stage.await_screen(self.picture(sprites))

    def recover(self, fault, cure, expected, card=0):
        """Runs the cure, awaits the picture, and prints how long that took by the guest's clock."""
        assert difference(self._machine.screendump(card), expected), "it is on screen already"
        clock = "read now _ </proc/uptime; echo $now"
        start_s = float(self._machine.output(f"{clock}; {cure}").split()[0])
        self._stage.await_screen(expected, card)
        print(f"\n{fault}: back within {float(self._machine.output(clock)) - start_s:.2f} s")
