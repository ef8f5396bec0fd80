"""What a virtual machine is made of, and how to say that to QEMU."""

from dataclasses import dataclass
from typing import Callable, Optional, Sequence

BOARD = ["qemu-system-x86_64", "-machine", "q35,i8042=off", "-cpu", "max", "-accel", "tcg",
         "-nodefaults", "-no-reboot", "-device", "qemu-xhci", "-device", "virtio-serial-pci"]
BOARD_MODULES = ["virtio_pci", "virtio_console", "evdev", "uinput", "xhci_pci", "usbhid",
                 "hid_generic"]
BOARD_ARGUMENTS = ["console=ttyS0", "quiet", "panic=-1", "no_timer_check", "mitigations=off",
                   "cryptomgr.notests"]


@dataclass(frozen=True)
class Card:
    module: str
    device: Optional[str]  # QEMU's; None for a card that exists only in the guest's kernel
    size: tuple[int, int]


def bochs(width: int = 640, height: int = 480) -> Card:
    """Exact screendumps, and no vblank."""
    return Card("bochs", f"bochs-display,vgamem=64M,xres={width},yres={height}", (width, height))


def virtio(width: int = 640, height: int = 480) -> Card:
    """Exact screendumps, no vblank, and it shows only what the damage clips name."""
    return Card("virtio_gpu", f"virtio-gpu-pci,xres={width},yres={height}", (width, height))


def cirrus(width: int = 640, height: int = 480) -> Card:
    """An old card with little memory, which may show fewer colours than it is given."""
    return Card("cirrus", "cirrus-vga", (width, height))


def vkms(width: int = 320, height: int = 240) -> Card:
    """A real vblank. QEMU cannot see its pixels, but debugfs has a CRC of each refresh."""
    return Card("vkms", None, (width, height))


CARDS: dict[str, Callable[..., Card]] = {
    make.__name__: make for make in (bochs, virtio, cirrus, vkms)
}


@dataclass(frozen=True)
class Hardware:
    # Their drivers load in this order, so they are card0, card1 and so on.
    cards: Sequence[Card] = ()
    # The guest's clock counts its instructions, one a nanosecond, and skips the time it is idle.
    # Load on the host then cannot make it late, but its time races on between two commands.
    counted_time: bool = False
    window: bool = False
    memory_mb: int = 512
    extra_modules: Sequence[str] = ()
    extra_kernel_arguments: Sequence[str] = ()
    extra_qemu_arguments: Sequence[str] = ()

    def modules(self) -> list[str]:
        return [*BOARD_MODULES, *(card.module for card in self.cards), *self.extra_modules]

    def kernel_arguments(self) -> list[str]:
        # A card that QEMU does not emulate has no monitor to offer the mode, so the kernel
        # computes one. Without "MR", its formula gives impossible timings for small sizes.
        modes = ["video=Virtual-{}:{}x{}MR@60".format(number, *card.size)
                 for number, card in enumerate(self.cards, 1) if card.device is None]
        return [*BOARD_ARGUMENTS, *modes, *self.extra_kernel_arguments]

    def qemu_command(self) -> list[str]:
        command = [*BOARD, "-m", str(self.memory_mb), "-display", "gtk" if self.window else "none"]
        for number, card in enumerate(self.cards):
            if card.device:
                command += ["-device", f"{card.device},id=card{number}"]
        if self.counted_time:
            command += ["-icount", "shift=0,sleep=off"]
        return [*command, *self.extra_qemu_arguments]
