"""A running virtual machine: its shell, its keyboards and its screens."""

import base64
import itertools
import shlex
import subprocess
from pathlib import Path
from typing import Optional

from PIL import Image

from .channels import Agent
from .emulator import Emulator
from .hardware import Hardware
from .initramfs import Files, write_initramfs
from .kernel import Kernel
from .waiting import PATIENCE_S, MachineError, wait_for


class Machine(Emulator):
    """A PC whose whole system is an initramfs."""

    def __init__(self, kernel: Kernel, hardware: Hardware, files: Files) -> None:
        self.hardware = hardware
        self._kernel = kernel
        self._files = files
        self._serials = itertools.count()

    def _boot(self) -> None:
        initramfs = self._folder / "initramfs"
        write_initramfs(initramfs, self._kernel.modules(self.hardware.modules()), self._files)
        self._agent = Agent("agent")
        self._start_qemu([
            *self.hardware.qemu_command(),
            "-kernel", str(self._kernel.folder / "vmlinux"), "-initrd", str(initramfs),
            "-append", " ".join(self.hardware.kernel_arguments()), "-serial", "chardev:log",
            "-device", "virtserialport,chardev=agent,name=agent",
        ], self._agent)
        self._agent.read_line(3 * PATIENCE_S)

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

    def _send_keys(self, changes: list[tuple[str, bool]]) -> None:
        super()._send_keys(changes)
        self.run(":")  # A guest that has answered has also had the time to poll.

    def screendump(self, card: int = 0, head: int = 0) -> Image.Image:
        return self._screendump(device=f"card{card}", head=head)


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
