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
}


def write_scenes(folder):
    noise = np.random.default_rng(1).integers(0, 256, (23, 37, 4), dtype=np.uint8)
    Image.fromarray(noise).save(folder / "noise.png")
    for name, sprites in SPRITES.items():
        (folder / f"{name}.ini").write_text(SCENE.format(sprites))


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

    def render(self, scene, frames=1, start="0s", size=None):
        """Frames of a scene, drawn with no display at 60 Hz."""
        width, height = size or self.machine.hardware.cards[0].size
        stream = subprocess.check_output([
            PROGRAM, "render", self._scenes / f"{scene}.ini", "-o", "-",
            "--size", f"{width}x{height}", "--frames", str(frames), "--start", start])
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

    def await_screen(self, expected):
        try:
            wait_for("the expected picture",
                     lambda: difference(self.machine.screendump(), expected) is None)
        except MachineError:
            screen = self.machine.screendump()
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
