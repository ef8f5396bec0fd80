"""An SD image on QEMU's Raspberry Pi 3.

QEMU runs none of the Pi's firmware, so the kernel, initramfs, device tree and command line are
taken from the image here. It has no vc4, so simpledrm drives its framebuffer. Its watchdog resets
the board as soon as it is started, so softdog stands in for that.
"""

import os
import subprocess
from pathlib import Path

from PIL import Image

from .emulator import Emulator
from .initramfs import write_archive
from .kernel import Kernel
from .waiting import PATIENCE_S, MachineError, wait_for

ROOT = Path(__file__).resolve().parents[3]
DEVICE_TREE = "bcm2837-rpi-3-b.dtb"
FRAMEBUFFER_ADDRESS = 0x3c100000
SIZE = (1280, 720)
KERNEL_ARGUMENTS = "initcall_blacklist=simplefb_driver_init rdinit=/emulator/init"


def read_card(image: Path, folder: Path) -> Path:
    """Copies every file of the image's first partition into the folder."""
    subprocess.run(["mcopy", "-s", "-i", f"{image}@@1M", "::*", folder], check=True,
                   env={**os.environ, "LC_ALL": "C.UTF-8"})
    return folder


class Pi(Emulator):
    """The image has no shell to talk to, but a test may have a `script` run beside its init.

    What the Pi writes to its card reaches the image only if that is `writable`.
    """

    def __init__(self, image: Path, size: tuple[int, int] = SIZE, window: bool = False,
                 script: str = "", writable: bool = False) -> None:
        self._image = image
        self._size = size
        self._window = window
        self._script = script
        self._snapshot = "off" if writable else "on"

    def _boot(self) -> None:
        subprocess.run([ROOT / "scripts/install-packages", "image", "vm-pi"], check=True)
        card = read_card(self._image, self._folder)
        self._adapt_device_tree(card / DEVICE_TREE)
        self._adapt_initramfs(card / "initrd.img")
        screen = {"xres": self._size[0], "yres": self._size[1], "bpp": 32, "pixo": 0}
        self._start_qemu([
            "qemu-system-aarch64", "-machine", "raspi3b", "-nodefaults", "-no-reboot",
            "-display", "gtk" if self._window else "none",
            *(word for name, value in screen.items()
              for word in ("-global", f"bcm2835-fb.{name}={value}")),
            "-kernel", str(card / "vmlinuz"), "-initrd", str(card / "initrd.img"),
            "-dtb", str(card / DEVICE_TREE),
            "-append", f"{(card / 'cmdline.txt').read_text().strip()} {KERNEL_ARGUMENTS}",
            "-drive", f"if=sd,format=raw,snapshot={self._snapshot},file="
            + str(self._image).replace(",", ",,"),
            "-serial", "null", "-serial", "chardev:log",
        ])

    def _adapt_device_tree(self, tree: Path) -> None:
        width, height = self._size
        for kind, node, name, *values in [
            ("s", "/framebuffer", "compatible", "simple-framebuffer"),
            ("u", "/framebuffer", "reg", FRAMEBUFFER_ADDRESS, 4 * width * height),
            ("u", "/framebuffer", "width", width),
            ("u", "/framebuffer", "height", height),
            ("u", "/framebuffer", "stride", 4 * width),
            ("s", "/framebuffer", "format", "x8r8g8b8"),
            ("s", "/soc/gpu", "status", "disabled"),
        ]:
            subprocess.run(["fdtput", "-p", "-t", str(kind), tree, str(node), str(name),
                            *map(str, values)], check=True)

    def _adapt_initramfs(self, initramfs: Path) -> None:
        """The kernel unpacks one archive after another, each from a multiple of four bytes."""
        parts = subprocess.check_output([ROOT / "board/rpi/fetch"], text=True).rstrip("\n")
        kernel = Kernel(Path(parts))
        if (kernel.folder / "vmlinuz").read_bytes() != (self._folder / "vmlinuz").read_bytes():
            raise MachineError(f"{self._image} has another kernel than apt offers now; "
                               "run `make image` again")
        modules = kernel.modules(["simpledrm", "softdog"])
        write_archive(self._folder / "additions", {
            "/emulator/init": Path(__file__).with_name("pi-init"),
            "/emulator/modules": "".join(f"{name}\n" for name in modules).encode(),
            **{f"/emulator/{name}": module for name, module in modules.items()},
            "/emulator/script": self._script.encode(),
        })
        with initramfs.open("ab") as archives:
            archives.write(bytes(-archives.tell() % 4) + (self._folder / "additions").read_bytes())

    def await_log(self, words: str) -> None:
        def look() -> bool:
            running = self.running()
            found = words in self.log()
            if not found and not running:
                raise MachineError("the Pi has stopped")
            return found
        try:
            wait_for(repr(words), look, 3 * PATIENCE_S)
        except MachineError as error:
            raise MachineError(f"{error}\n{self.log()}") from error

    def await_player(self) -> None:
        self.await_log("init: the player is running")

    def plug(self, device: str) -> None:
        """A USB device, by QEMU's name."""
        self.monitor.execute("device_add", driver=device, id=device)

    def screendump(self) -> Image.Image:
        # QEMU 7.2 can deadlock if it dumps the screen while a processor reads the SD card.
        self.monitor.execute("stop")
        wait_for("the pause", lambda: not self.monitor.execute("query-status")["running"])
        try:
            return self._screendump()
        finally:
            self.monitor.execute("cont")
