"""A real player with a control socket and no screen: the preview, on SDL's dummy driver."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/program"))
from studio import BLUE, GREEN, PROGRAM, RED, Studio  # noqa: E402

OK = {"status": 0}
SCENE = """
[scene]
size = 16x16
[var note]
[var picture]
value = red
[var page]
[image shown]
file = {picture}.png
[sprite shown]
image = shown
position = 0, 0
[keys]
n = scene {page}.ini
"""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Player:
    """It plays show/scene.ini. Beside that folder is show-private/, and links lead there."""

    def __init__(self, folder):
        self.studio, self.socket, self.log = Studio(folder), folder / "control", folder / "log"
        self.scene = self.studio.write(SCENE, "show/scene.ini")
        for name in ("show/next.ini", "show/sub/deep.ini", "show-private/secret.ini"):
            self.studio.write("[scene]\nsize = 16x16\n[var note]", name)
        for name, colour in (("show/red", RED), ("show/green", GREEN), ("show-private/b", BLUE)):
            self.studio.block(f"{name}.png", colour)
        for link, target in (("show/out", "../show-private"), ("show/alias.ini", "next.ini"),
                             ("show/leak.ini", "out/secret.ini"), ("show/leak.png", "out/b.png"),
                             ("show-private/back.ini", "../show/next.ini")):
            (folder / link).symlink_to(target)

    def start(self, *options):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [ROOT / "build/kmsprite-preview", self.scene, "--socket", self.socket,
                 "--audio", "off", *options], cwd=self.studio.folder, stderr=log,
                env={**os.environ, "SDL_VIDEODRIVER": "dummy", "SDL_RENDER_DRIVER": "software"})
        wait_until(lambda: self.studio.run("ctl", "--socket", self.socket, "status").stdout)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def ctl(self, *words):
        return self.studio.output("ctl", "--socket", self.socket, *words).decode()[:-1]

    def open_ctl(self, *words):
        return subprocess.Popen([PROGRAM, "ctl", "--socket", self.socket, *words],
                                stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)

    def send(self, lines):
        """The exit status of `ctl -`, and its answers."""
        result = self.studio.run("ctl", "--socket", self.socket, "-", input=lines)
        return result.returncode, [json.loads(line) for line in result.stdout.splitlines()]

    def playing(self):
        return json.loads(self.ctl("status"))["scene"]
