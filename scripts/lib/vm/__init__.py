"""Virtual machines with a real kernel, for scripts/vm and the tests."""

from .hardware import CARDS, Card, Hardware, bochs, cirrus, virtio, vkms
from .initramfs import program_files
from .kernel import Kernel
from .machine import Machine, Process
from .pi import Pi, read_card
from .slot import Slot
from .waiting import MachineError, wait_for

__all__ = [
    "CARDS", "Card", "Hardware", "Kernel", "Machine", "MachineError", "Pi", "Process", "Slot",
    "bochs", "cirrus", "program_files", "read_card", "virtio", "vkms", "wait_for",
]
