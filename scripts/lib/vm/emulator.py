"""A running QEMU, as seen from outside: its log, its keyboard and its screen."""

import contextlib
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Sequence, TypeVar

from PIL import Image

from .channels import Channel, Monitor
from .waiting import MachineError

# QEMU's keyboard holds few events, and the guest takes one at each USB poll.
KEY_GAP_S = 0.03
KEY_OF_CHARACTER = {" ": "spc", "\n": "ret", "/": "slash", "-": "minus", ".": "dot", "=": "equal",
                    ">": "shift+dot", "_": "shift+minus", ";": "semicolon"}

Self = TypeVar("Self", bound="Emulator")


class Emulator:
    """Boots on entering a `with` block, and is gone after it."""

    def __enter__(self: Self) -> Self:
        with contextlib.ExitStack() as self._resources:
            self._folder = Path(self._resources.enter_context(tempfile.TemporaryDirectory()))
            try:
                self._boot()
            except MachineError as error:
                raise MachineError(f"no boot: {error}\n{self.log()}") from error
            self._resources = self._resources.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._resources.close()

    def _boot(self) -> None:
        raise NotImplementedError

    def _start_qemu(self, command: Sequence[str], *channels: Channel) -> None:
        """The kernel's console is to go to the character device "log"."""
        self.monitor = Monitor("monitor")
        channels = (self.monitor, *channels)
        # setpriv ends QEMU even if this process is killed.
        command = ["setpriv", "--pdeathsig", "TERM", *command,
                   "-chardev", f"file,id=log,path={self._folder}/kernel.log",
                   *(word for channel in channels for word in channel.chardev()),
                   "-mon", "chardev=monitor,mode=control"]
        with contextlib.ExitStack() as inherited, (self._folder / "qemu.log").open("wb") as log:
            for channel in channels:
                self._resources.callback(channel.close)
            ends = [inherited.enter_context(channel.far_end).fileno() for channel in channels]
            self._qemu = subprocess.Popen(command, stderr=log, pass_fds=ends)
        self._resources.enter_context(self._qemu)
        self._resources.callback(self._qemu.terminate)
        self.monitor.execute("qmp_capabilities")

    def running(self) -> bool:
        return self._qemu.poll() is None

    def log(self) -> str:
        """What QEMU and the guest's kernel have complained of."""
        return "".join(path.read_text(errors="replace") for path in self._folder.glob("*.log"))

    def press(self, *chords: str) -> None:
        """Presses and releases keys, by QEMU's names: press("kp_add", "ctrl+c")."""
        for chord in chords:
            keys = chord.split("+")
            self._send_keys([(key, True) for key in keys] + [(key, False) for key in keys[::-1]])

    def hold(self, key: str) -> None:
        self._send_keys([(key, True)])

    def release(self, key: str) -> None:
        self._send_keys([(key, False)])

    def type(self, text: str) -> None:
        """Types small letters, digits and a little punctuation."""
        self.press(*(KEY_OF_CHARACTER.get(character, character) for character in text))

    def _send_keys(self, changes: list[tuple[str, bool]]) -> None:
        self.monitor.execute("input-send-event", events=[
            {"type": "key", "data": {"down": down, "key": {"type": "qcode", "data": key}}}
            for key, down in changes])
        time.sleep(KEY_GAP_S)

    def _screendump(self, **which: object) -> Image.Image:
        path = self._folder / "screen.ppm"
        self.monitor.execute("screendump", filename=str(path), **which)
        _, size, _, pixels = path.read_bytes().split(b"\n", 3)
        width, height = map(int, size.split())
        # Unlike a true PPM, QEMU 7.2's pads each row to a multiple of four bytes.
        return Image.frombytes("RGB", (width, height), pixels, "raw", "RGB", len(pixels) // height)
