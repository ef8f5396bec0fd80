"""A running virtual machine: its shell, its keyboards and its screens."""

import base64
import contextlib
import itertools
import shlex
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Optional

from PIL import Image

from .channels import Agent, Monitor
from .hardware import Hardware
from .initramfs import Files, write_initramfs
from .kernel import Kernel
from .waiting import PATIENCE_S, MachineError, wait_for

# QEMU's keyboard holds few events, and the guest takes one at each USB poll.
KEY_GAP_S = 0.03
KEY_OF_CHARACTER = {" ": "spc", "\n": "ret", "/": "slash", "-": "minus", ".": "dot", "=": "equal",
                    ">": "shift+dot", "_": "shift+minus", ";": "semicolon"}


class Machine:
    """Boots on entering a `with` block, and is gone after it."""

    def __init__(self, kernel: Kernel, hardware: Hardware, files: Files) -> None:
        self.hardware = hardware
        self._kernel = kernel
        self._files = files
        self._serials = itertools.count()

    def __enter__(self) -> "Machine":
        with contextlib.ExitStack() as stack:
            self._folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            self.monitor = stack.enter_context(contextlib.closing(Monitor("monitor")))
            self._agent = stack.enter_context(contextlib.closing(Agent("agent")))
            qemu = stack.enter_context(self._start_qemu())
            stack.callback(qemu.terminate)
            try:
                self.monitor.execute("qmp_capabilities")
                self._agent.read_line(3 * PATIENCE_S)
            except MachineError as error:
                raise MachineError(f"no boot: {error}\n{self.log()}") from error
            self._resources = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._resources.close()

    def _start_qemu(self) -> "subprocess.Popen[bytes]":
        initramfs = self._folder / "initramfs"
        write_initramfs(initramfs, self._kernel.modules(self.hardware.modules()), self._files)
        # setpriv ends QEMU even if this process is killed.
        command = [
            "setpriv", "--pdeathsig", "TERM", *self.hardware.qemu_command(),
            "-kernel", str(self._kernel.image), "-initrd", str(initramfs),
            "-append", " ".join(self.hardware.kernel_arguments()),
            "-serial", f"file:{self._folder}/kernel.log",
            *self.monitor.chardev(), "-mon", "chardev=monitor,mode=control",
            *self._agent.chardev(), "-device", "virtserialport,chardev=agent,name=agent",
        ]
        with self.monitor.far_end as monitor, self._agent.far_end as agent, \
                (self._folder / "qemu.log").open("wb") as log:
            return subprocess.Popen(command, stderr=log,
                                    pass_fds=[monitor.fileno(), agent.fileno()])

    def log(self) -> str:
        """What QEMU and the guest's kernel have complained of."""
        return "".join(path.read_text(errors="replace") for path in self._folder.glob("*.log"))

    def run(self, script: str,
            timeout_s: Optional[float] = PATIENCE_S) -> "subprocess.CompletedProcess[bytes]":
        """Runs a shell script as root, with no terminal."""
        return self._agent.run(script, timeout_s)

    def output(self, script: str) -> str:
        """What a script prints. It must succeed."""
        result = self.run(script)
        if result.returncode != 0:
            raise MachineError(f"{script!r} ended with status {result.returncode}: "
                               + result.stderr.decode(errors="replace"))
        return result.stdout.decode(errors="replace")

    def succeeds(self, script: str) -> bool:
        return self.run(script).returncode == 0

    def write(self, path: str, contents: bytes) -> None:
        self.output(f"base64 -d >{shlex.quote(path)} <<END\n"
                    f"{base64.encodebytes(contents).decode()}END\n")

    def start(self, command: str, on_console: bool = False) -> "Process":
        """Starts one command: with no terminal, or from the shell on tty1, which needs a keyboard.
        """
        return Process(self, f"/run/{next(self._serials)}", command, on_console)

    def keyboards(self) -> set[str]:
        """The guest's nodes for the USB keyboards that are plugged in."""
        names = self.run("grep -l 'USB Keyboard' /sys/class/input/event*/device/name").stdout
        return {"/dev/input/" + Path(name).parts[4] for name in names.decode().split()}

    def plug_keyboard(self, name: str = "keyboard") -> str:
        """Returns its node in the guest. Keys are pressed on the keyboard plugged in last."""
        before = self.keyboards()
        self.monitor.execute("device_add", driver="usb-kbd", id=name)
        return wait_for("the keyboard to appear", lambda: self.keyboards() - before).pop()

    def unplug_keyboard(self, name: str = "keyboard") -> None:
        before = self.keyboards()
        self.monitor.execute("device_del", id=name)
        wait_for("the keyboard to go", lambda: before - self.keyboards())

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
        self.run(":")  # A guest that has answered has also had the time to poll.

    def screendump(self, card: int = 0, head: int = 0) -> Image.Image:
        path = self._folder / "screen.ppm"
        self.monitor.execute("screendump", filename=str(path), device=f"card{card}", head=head)
        _, size, _, pixels = path.read_bytes().split(b"\n", 3)
        width, height = map(int, size.split())
        # Unlike a true PPM, QEMU 7.2's pads each row to a multiple of four bytes.
        return Image.frombytes("RGB", (width, height), pixels, "raw", "RGB", len(pixels) // height)


class Process:
    """A command that runs in the guest while the host does other things."""

    def __init__(self, machine: Machine, stem: str, command: str, on_console: bool) -> None:
        self._machine = machine
        self._stem = stem
        inner = shlex.quote(f"echo $$ >{stem}.pid; exec {command} >{stem}.out 2>{stem}.err")
        machine.write(stem, f"trap : INT; sh -c {inner}; echo $? >{stem}.status\n".encode())
        if on_console:
            machine.type(f". {stem}\n")
        else:
            machine.output(f"setsid sh {stem} &")
        self.pid = int(wait_for(f"{command!r} to start", lambda: self._read("pid")))

    def _read(self, suffix: str) -> str:
        return self._machine.run(f"cat {self._stem}.{suffix}").stdout.decode(errors="replace")

    def stdout(self) -> str:
        return self._read("out")

    def stderr(self) -> str:
        return self._read("err")

    def running(self) -> bool:
        return not self._read("status")

    def open_files(self) -> list[str]:
        script = f"for fd in /proc/{self.pid}/fd/*; do readlink $fd; done"
        return self._machine.run(script).stdout.decode(errors="replace").splitlines()

    def signal(self, name: str) -> None:
        self._machine.output(f"kill -{name} {self.pid}")

    def wait(self, timeout_s: float = PATIENCE_S) -> int:
        """The exit status, or 128 plus the number of the signal that ended it."""
        return int(wait_for("the process to end", lambda: self._read("status"), timeout_s))
