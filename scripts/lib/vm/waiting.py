"""Waiting for a guest, whose speed depends on what else the host is doing."""

import time
from typing import Callable, Optional, TypeVar

# Only a failure ever waits this long.
PATIENCE_S = 60.0

T = TypeVar("T")


class MachineError(Exception):
    """The virtual machine, or something in it, did not do what was asked."""


def wait_for(what: str, look: Callable[[], Optional[T]], timeout_s: float = PATIENCE_S) -> T:
    """Returns the first true value that `look` gives."""
    deadline = time.monotonic() + timeout_s
    while not (seen := look()):
        if time.monotonic() > deadline:
            raise MachineError(f"waited {timeout_s:g} s in vain for {what}")
        time.sleep(0.05)
    return seen
