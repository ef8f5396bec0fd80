"""The two lines to a running machine: QEMU's monitor, and the agent in the guest."""

import base64
import json
import socket
import subprocess
from typing import Any, Optional

from .waiting import PATIENCE_S, MachineError


class Channel:
    """One end of a socket pair. QEMU inherits the other, so nothing listens anywhere."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._socket, self.far_end = socket.socketpair()
        self._lines = self._socket.makefile("rb")

    def chardev(self) -> list[str]:
        return ["-chardev", f"socket,id={self._name},fd={self.far_end.fileno()}"]

    def read_line(self, timeout_s: Optional[float] = PATIENCE_S) -> bytes:
        self._socket.settimeout(timeout_s)
        try:
            line = self._lines.readline()
        except OSError as error:
            raise MachineError(f"the {self._name} does not answer: {error}") from error
        if not line:
            raise MachineError("the virtual machine has stopped")
        return line.rstrip(b"\r\n")

    def write(self, data: bytes) -> None:
        try:
            self._socket.sendall(data)
        except OSError as error:
            raise MachineError(f"the {self._name} does not listen: {error}") from error

    def close(self) -> None:
        self._lines.close()
        self._socket.close()
        self.far_end.close()


class Monitor(Channel):
    def execute(self, command: str, **arguments: Any) -> Any:
        """Runs a QMP command."""
        self.write(json.dumps({"execute": command, "arguments": arguments}).encode() + b"\n")
        while True:
            message = json.loads(self.read_line())
            if "error" in message:
                raise MachineError(f"QEMU refused {command}: {message['error']['desc']}")
            if "return" in message:
                return message["return"]


class Agent(Channel):
    def run(self, script: str, timeout_s: Optional[float]) -> "subprocess.CompletedProcess[bytes]":
        """guest/sbin/agent describes the protocol."""
        request = script.encode(errors="surrogateescape")
        self.write(b"%d\n%s" % (len(request), request))
        status, stdout, stderr = self.read_line(timeout_s).split(b" ")
        return subprocess.CompletedProcess(script, int(status), base64.b64decode(stdout),
                                           base64.b64decode(stderr))
