"""A kernel and its modules, in a folder of the host."""

import platform
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable

from .waiting import MachineError

FETCH_KERNEL = Path(__file__).resolve().parents[2] / "fetch-kernel"
READERS = {".ko": ["cat"], ".xz": ["xz", "-dc"], ".zst": ["zstd", "-dc"]}


@dataclass(frozen=True)
class Kernel:
    folder: Path

    @staticmethod
    def fetch() -> "Kernel":
        """The distribution's kernel, from the cache if it is there."""
        if platform.machine() != "x86_64":
            raise MachineError("the virtual machine is a PC, and this host builds programs for "
                               + platform.machine())
        fetched = subprocess.run([FETCH_KERNEL], stdout=subprocess.PIPE, text=True)
        if fetched.returncode != 0:
            raise MachineError("scripts/fetch-kernel could not provide a kernel")
        return Kernel(Path(fetched.stdout.rstrip("\n")))

    def modules(self, names: Iterable[str]) -> dict[str, bytes]:
        """The named modules and those they need, by file name, in an order that loads."""
        [release] = (self.folder / "lib/modules").iterdir()
        modprobe = shutil.which("modprobe", path="/usr/sbin:/sbin:/usr/bin") or "modprobe"
        plan = subprocess.check_output(
            [modprobe, "--config", "/dev/null", "--dirname", str(self.folder),
             "--set-version", release.name, "--show-depends", "--all", *names], text=True)
        paths = dict.fromkeys(Path(line.removeprefix("insmod ").rstrip())
                              for line in plan.splitlines() if line.startswith("insmod "))
        return {path.name.partition(".")[0] + ".ko":
                subprocess.check_output([*READERS[path.suffix], str(path)]) for path in paths}
