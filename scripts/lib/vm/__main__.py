"""The command line of scripts/vm."""

import argparse
import base64
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from itertools import accumulate, chain
from pathlib import Path

from . import CARDS, Hardware, Kernel, Machine, MachineError, Pi, program_files
from .emulator import Emulator
from .pi import SIZE
from .waiting import wait_for

ROOT = Path(__file__).resolve().parents[3]
PI_IMAGE = ROOT / "build/kmsprite-rpi.img"
PLAY_S = 3
MEMORY_MB = 1024
SOCKET = "/tmp/control"
TERMINAL = ["-chardev", "stdio,id=terminal,signal=off", "-device", "virtconsole,chardev=terminal"]


def size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([1-9]\d{1,3})x([1-9]\d{1,3})", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 1280x720")
    return int(match[1]), int(match[2])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/vm",
        description="Boots a real kernel in QEMU and plays a scene on it: in a window if there is "
                    f"a desktop, or else for {PLAY_S} seconds and into a screenshot.")
    parser.add_argument("scene", nargs="?", type=Path, metavar="SCENE",
                        help="a picture, a scene file, or a folder with a scene.ini; the guest "
                             "gets a scene's whole folder as /scene (default: the demo)")
    parser.add_argument("--pi", action="store_true",
                        help="boot an SD image on an emulated Raspberry Pi 3: one made for SCENE, "
                             "or else the one that `make image` made last")
    parser.add_argument("--card", action="append", choices=[*CARDS, "none"],
                        help="the display device; repeat it for several (default: bochs)")
    parser.add_argument("--size", type=size, default=(), metavar="WxH",
                        help="of the screen; vkms prefers 1024x768 all the same, so with -c or "
                             "--shell give kmsprite --mode too")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--screenshot", type=Path, metavar="FILE",
                         help="write the screen here, and open no window (default: build/vm.png)")
    instead.add_argument("--shell", action="store_true", help="open a root shell in the guest")
    instead.add_argument("-c", "--command", help="run this in the guest's shell, and pass on its "
                                                 "output and exit status")
    arguments = parser.parse_args()
    if arguments.scene and not arguments.scene.exists():
        parser.error(f"{arguments.scene}: no such file or folder")
    if arguments.pi and (arguments.card or arguments.shell or arguments.command is not None):
        parser.error("the Pi has one display and no shell, so --pi takes no --card, --shell or -c")
    if arguments.screenshot and set(arguments.card or []) == {"none"}:
        parser.error("--card none has no screen, so it takes no --screenshot")
    desktop = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    arguments.window = bool(desktop) and not arguments.screenshot and arguments.command is None
    return arguments


def scene_in_guest(scene: Path) -> tuple[dict[str, Path], str]:
    """The files that a scene needs, and its path among them."""
    if scene.is_dir():
        return {"/scene": scene}, "/scene/scene.ini"
    path = f"/scene/{scene.name}"
    return {"/scene": scene.parent} if scene.suffix.lower() == ".ini" else {path: scene}, path


def check_fits(source: Path) -> None:
    """The guest keeps its files in memory, twice over while it boots."""
    room_mb = MEMORY_MB // 4
    sizes = (path.stat().st_size for path in chain([source], source.rglob("*")) if path.is_file())
    if any(total > room_mb << 20 for total in accumulate(sizes)):
        raise MachineError(f"{source} holds more than the {room_mb} MB that the guest has room "
                           "for; give the scene a folder of its own")


def guest_program() -> Path:
    """$KMSPRITE, or else the program as built now."""
    if "KMSPRITE" in os.environ:
        return Path(os.environ["KMSPRITE"])
    subprocess.run(["make", "--silent", f"-j{os.cpu_count()}"], cwd=ROOT, stdout=sys.stderr,
                   check=True)
    return ROOT / "build/kmsprite"


def run_command(machine: Machine, command: str) -> int:
    result = machine.run(command, timeout_s=None)
    sys.stdout.buffer.write(result.stdout)
    sys.stderr.buffer.write(result.stderr)
    return result.returncode


def play_in_window(machine: Machine, player: str) -> int:
    print("Press + and - in the window. Esc leaves you at the guest's shell; close the window "
          "to end.", flush=True)
    machine.write("/bin/play", f"{player}\n".encode())
    machine.type(". play\n")
    return await_closing(machine)


def await_closing(machine: Emulator) -> int:
    try:
        while True:
            machine.monitor.read_line(timeout_s=None)
    except MachineError:
        return 0


def has_shown_a_frame(machine: Machine) -> bool:
    result = machine.run(f"kmsprite ctl --socket {SOCKET} status")
    return result.returncode == 0 and json.loads(result.stdout)["frames"] > 0


def save_screenshot(machine: Machine, path: Path) -> None:
    if machine.hardware.cards[0].device:
        machine.screendump().save(path, "PNG")
        print(f"The guest's screen is in {path}", file=sys.stderr)
    else:
        machine.output(f"kmsprite ctl --socket {SOCKET} screenshot /tmp/screen.png")
        path.write_bytes(base64.b64decode(machine.output("base64 /tmp/screen.png")))
        print(f"QEMU cannot see this card's pixels, so {path} is the player's own screenshot",
              file=sys.stderr)


def play_into_screenshot(machine: Machine, player: str, path: Path) -> int:
    process = machine.start(f"{player} --socket {SOCKET} --report -")
    wait_for("the first frame", lambda: not process.running() or has_shown_a_frame(machine))
    time.sleep(PLAY_S)
    if machine.hardware.cards and process.running():
        save_screenshot(machine, path)
        process.signal("TERM")
    status = process.wait()
    sys.stdout.write(process.stdout())
    sys.stderr.write(process.stderr())
    return status


def boot_and_play(arguments: argparse.Namespace) -> int:
    files = program_files(guest_program())
    player = "kmsprite run"
    if arguments.scene:
        scene_files, scene = scene_in_guest(arguments.scene)
        check_fits(*scene_files.values())
        files.update(scene_files)
        player += " " + shlex.quote(scene)
    cards = [CARDS[name](*arguments.size) for name in arguments.card or ["bochs"] if name != "none"]
    if arguments.size:
        player += " --mode {}x{}".format(*arguments.size)
    hardware = Hardware(cards, window=arguments.window, memory_mb=MEMORY_MB,
                        extra_kernel_arguments=["vkms.enable_overlay=1"],
                        extra_qemu_arguments=TERMINAL if arguments.shell else [])

    with Machine(Kernel.fetch(), hardware, files) as machine:
        machine.plug_keyboard()
        if arguments.command is not None:
            return run_command(machine, arguments.command)
        if arguments.shell:
            return run_command(machine, "setsid -c sh -l <>/dev/hvc0 >&0 2>&0")
        if arguments.window:
            return play_in_window(machine, player)
        return play_into_screenshot(machine, player, arguments.screenshot or ROOT / "build/vm.png")


def boot_pi(arguments: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder, "card.img") if arguments.scene else PI_IMAGE
        if not image.exists():
            made = subprocess.run([ROOT / "board/rpi/make-image", image, arguments.scene or ""])
            if made.returncode != 0:
                return made.returncode
        print("Booting the Pi; its screen is black until the scene plays.", file=sys.stderr)
        with Pi(image, arguments.size or SIZE, arguments.window) as pi:
            pi.plug("usb-kbd")
            if arguments.window:
                print("Press + and - in the window, and close it to end.", flush=True)
                return await_closing(pi)
            pi.await_player()
            time.sleep(PLAY_S)
            path = arguments.screenshot or ROOT / "build/vm.png"
            pi.screendump().save(path, "PNG")
            print(f"The Pi's screen is in {path}", file=sys.stderr)
            return 0


def main() -> int:
    arguments = parse_arguments()
    try:
        if arguments.window:
            subprocess.run([ROOT / "scripts/install-packages", "vm-window"], check=True)
        return boot_pi(arguments) if arguments.pi else boot_and_play(arguments)
    except (MachineError, OSError, subprocess.CalledProcessError) as error:
        print(f"vm: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
