"""Runs the benchmark in a guest whose clock advances by 1 ns for each instruction."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterable, Iterator

from vm.initramfs import write_archive

from .checks import BenchError, check_probes

PASSED_VARIABLES = ["KMSPRITE_CPU", "PIXMAN_DISABLE"]


def libraries_of(program: Path, sysroot: Path) -> dict[str, Path]:
    """All that the program loads, by their paths in the guest."""
    found: dict[str, Path] = {}
    waiting = [program]
    while waiting:
        listing = subprocess.check_output(["objdump", "--private-headers", waiting.pop()],
                                          text=True)
        for name in re.findall(r"NEEDED +(\S+)", listing):
            if f"/lib/{name}" not in found:
                found[f"/lib/{name}"] = next(path for folder in ("lib", "usr/lib")
                                             for path in (sysroot / folder).rglob(name))
                waiting.append(found[f"/lib/{name}"])
    return found


def write_system(archive: Path, parts: Path, build: Path) -> None:
    write_archive(archive, {
        "/init": Path(__file__).with_name("init"),
        "/busybox": parts / "busybox",
        "/bench": build / "bench",
        "/assets/scenes": Path("assets/scenes"),
        **libraries_of(build / "bench", build / "sysroot"),
    })


def program_output(console: Iterable[str]) -> Iterator[str]:
    """The lines up to the exit status that init prints. Raises unless that is 0."""
    last = ""
    for line in console:
        line = line.rstrip("\r\n")
        if status := re.fullmatch(r"exit status: (\d+)", line):
            if status[1] != "0":
                raise BenchError(f"the benchmark ended with status {status[1]}, after: {last}")
            return
        last = line
        yield line
    raise BenchError(f"the emulator stopped before the benchmark ended, after: {last}")


def run_guest(kernel: Path, archive: Path, arguments: list[str]) -> Iterator[str]:
    """The kernel gives init the words after "--" as arguments, and NAME=VALUE as variables."""
    variables = [f'{name}="{os.environ[name]}"' for name in PASSED_VARIABLES if name in os.environ]
    command_line = ["console=ttyAMA0", "loglevel=1", "panic=-1", *variables, "--", *arguments]
    with subprocess.Popen([
        "qemu-system-aarch64", "-machine", "virt", "-cpu", "cortex-a53", "-m", "1G",
        "-icount", "shift=0,sleep=off", "-nodefaults", "-no-reboot", "-display", "none",
        "-serial", "stdio", "-kernel", kernel, "-initrd", archive,
        "-append", " ".join(command_line),
    ], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, errors="replace") as qemu:
        try:
            yield from program_output(qemu.stdout or [])
        finally:
            qemu.kill()


def cell(word: str) -> str:
    """A word that the kernel's command line passes on unchanged."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]*", word):
        raise ValueError(word)
    return word


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench", usage=argparse.SUPPRESS)
    parser.add_argument("parts", type=Path, help="the folder that board/rpi/fetch prints")
    parser.add_argument("architecture")
    parser.add_argument("cells", nargs="*", type=cell)
    options = parser.parse_args()
    kernel = options.parts / "vmlinuz"
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "initramfs")
        write_system(archive, options.parts, Path("build", options.architecture))
        check_probes(options.architecture, run_guest(kernel, archive, ["--probes"]))
        print(f"Processor: an emulated Cortex-A53, running {options.architecture} code.")
        for line in run_guest(kernel, archive, ["--count", *options.cells]):
            print(line, flush=True)


if __name__ == "__main__":
    try:
        main()
    except BenchError as error:
        sys.exit(f"bench: {error}")
