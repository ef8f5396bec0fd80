"""Faults of a card and its cable, as commands for the guest."""

from .machine import Machine

FIRST_CARD_SLOT = 3  # after the board's own devices


class Slot:
    """One of a machine's bochs cards, by its place on the bus, since its number may change."""

    def __init__(self, machine: Machine, index: int = 0) -> None:
        self._machine = machine
        address = f"0000:00:{FIRST_CARD_SLOT + index:02x}.0"
        self._card = f"/sys/bus/pci/devices/{address}/drm/card*"
        self.bind = (f"test -e {self._card} || "
                     f"echo {address} >/sys/bus/pci/drivers/bochs-drm/bind")
        self.unbind = f"echo {address} >/sys/bus/pci/drivers/bochs-drm/unbind"
        self.cable_in = self._force("detect")
        self.cable_out = self._force("off")

    def _force(self, status: str) -> str:
        """Forcing a connector sends no uevent, as a real cable would."""
        return f"(cd {self._card} && echo {status} | tee card*/status && echo change >uevent)"

    def node(self) -> str:
        return "/dev/dri/" + self._machine.output(f"basename {self._card}").strip()

    def state(self) -> str:
        """The kernel's own account of the planes, the CRTC and the connector."""
        minor = self.node().removeprefix("/dev/dri/card")
        return self._machine.output(f"cat /sys/kernel/debug/dri/{minor}/state")
