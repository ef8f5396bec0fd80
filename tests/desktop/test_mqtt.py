"""kmsprite-mqtt between a real player and a mosquitto broker of the test's own."""

import getpass
import json
import os
import re
import socket
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from remote_player import OK, PROGRAM, ROOT, wait_until

SERVICE = ROOT / "board/mqtt/kmsprite-mqtt"
COOKBOOK = (ROOT / "docs/cookbook/mqtt.md").read_text()
PASSWORD = "three blue herons"
LOGIN = f"username = lobby\npassword = {PASSWORD}\nname = lobby\n"


class Network:
    """A broker on a Unix socket, a subscriber that records what it carries, and the service."""

    def __init__(self, player, cleanup):
        self.player, self.folder, self.cleanup = player, player.studio.folder, cleanup
        self.environment = {**os.environ, "XDG_CONFIG_HOME": str(self.folder),
                            "TMPDIR": str(self.folder),
                            "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}:/usr/sbin"}
        for client in ("mosquitto_pub", "mosquitto_sub"):
            player.studio.write(f"--unix {self.folder}/broker\n-u lobby\n-P {PASSWORD}\n", client)
        self.run("mosquitto_passwd", "-c", "-b", "passwords", "lobby", PASSWORD)

    def run(self, *command, check=True, **options):
        return subprocess.run(command, cwd=self.folder, env=self.environment, check=check,
                              capture_output=True, timeout=60, **options)

    def spawn(self, *command, **options):
        process = self.cleanup.enter_context(
            subprocess.Popen(command, cwd=self.folder, env=self.environment, **options))
        self.cleanup.callback(process.terminate)
        return process

    def start_broker(self, more=""):
        self.player.studio.write(f"user {getpass.getuser()}\npassword_file passwords\n"
                                 f"log_type error\nlistener 0 {self.folder}/broker\n{more}",
                                 "broker.conf")
        self.broker = self.spawn("mosquitto", "-c", "broker.conf")
        wait_until(lambda: self.run("mosquitto_pub", "-q", "1", "-r", "-t", "kmsprite/lobby/ready",
                                    "-m", "yes", check=False).returncode == 0)
        with (self.folder / "heard").open("w") as heard:
            self.recorder = self.spawn("mosquitto_sub", "-v", "-t", "kmsprite/lobby/+",
                                       "-T", "kmsprite/lobby/action", stdout=heard)
        wait_until(lambda: self.heard("ready"))

    def stop_broker(self):
        for process in (self.recorder, self.broker):
            process.kill()
            process.wait()

    def start_service(self, settings=f"broker-socket = broker\n{LOGIN}", **options):
        self.player.studio.write(f"{settings}player-socket = control\n", "settings")
        self.service = self.spawn(SERVICE, "settings", **options)

    def heard(self, topic):
        return re.findall(f"^kmsprite/lobby/{topic} (.*)\n", (self.folder / "heard").read_text(),
                          re.M)

    def await_connection(self, state):
        wait_until(lambda: self.heard("connection")[-1:] == [state])

    def await_status(self, part):
        wait_until(lambda: part in "".join(self.heard("status")[-1:]))

    def await_events(self, text):
        wait_until(lambda: self.player.ctl("emit", text) and text in "".join(self.heard("event")))

    def ask(self, payload, *options, name="lobby"):
        count = len(self.heard("answer"))
        self.run("mosquitto_pub", "-q", "1", "-t", f"kmsprite/{name}/action", "-s", *options,
                 input=payload)
        wait_until(lambda: len(self.heard("answer")) > count)
        return json.loads(self.heard("answer")[count])


@pytest.fixture
def network(player):
    with ExitStack() as cleanup:
        yield Network(player, cleanup)


def command_lines_under(pid):
    """Of a process and its descendants."""
    lines = []
    with suppress(OSError):  # it has ended
        lines.append(Path(f"/proc/{pid}/cmdline").read_text())
        for child in subprocess.run(["ps", "-o", "pid=", "--ppid", str(pid)],
                                    capture_output=True, text=True).stdout.split():
            lines += command_lines_under(child)
    return lines


def test_a_message_is_one_action_and_its_text_stays_text(network, player):
    network.start_broker()
    network.start_service()
    network.await_connection("online")
    text = "$(touch ran) `touch ran`; touch ran | * ' \" \\x41 %s -n é Р"
    assert network.ask(f"set note {text}\r\n".encode()) == OK
    for payload in (b"set note a\nquit", b"set note a\rquit", b"\nquit", b"quit\0", b"\xff",
                    b"x\nmessage 71756974\nSubscribed", b"set note " + b"x" * 9000,
                    b"$(touch ran)", b"--help", b"screenshot ran.png", b"scene leak.ini",
                    b"scene ../show-private/secret.ini"):
        assert network.ask(payload)["status"] == 2
    assert network.ask(b"get note", name="all") == {"status": 0, "answer": text}
    assert len(network.heard("answer")) == 14 and not list(network.folder.rglob("ran*"))
    commands = "".join(command_lines_under(network.service.pid))
    assert "mosquitto_sub" in commands and PASSWORD not in commands

    network.await_events("watching")
    assert network.ask(b"scene next.ini") == OK
    network.await_status("show/next.ini")


def test_it_lasts_through_restarts_and_replays_nothing(network, player):
    network.start_broker()
    network.start_service()
    network.await_connection("online")
    assert network.ask(b"set note retained", "--retain") == OK
    player.ctl("set", "note", "later")
    network.service.terminate()
    assert network.service.wait() == 0 and not list(network.folder.glob("tmp.*"))
    network.await_connection("offline")
    network.start_service()
    network.await_connection("online")
    assert network.ask(b"get note")["answer"] == "later"

    network.stop_broker()
    network.start_broker()
    network.await_connection("online")
    network.await_events("after the broker")
    player.kill()
    network.await_status('"status": 1')
    assert network.ask(b"set note lost")["status"] == 1
    player.start()
    network.await_status("show/scene.ini")
    network.await_events("after the player")
    assert network.ask(b"get note")["answer"] == "0"


def test_the_cookbook_works_over_tls_and_a_strange_certificate_is_refused(network, player):
    player.kill()
    player.scene = player.studio.new("queue") / "scene.ini"
    player.start()
    for name in ("own", "strange"):
        network.run("openssl", "req", "-x509", "-newkey", "ed25519", "-nodes",
                    "-subj", f"/O={name}", "-addext", "subjectAltName=IP:127.0.0.1",
                    "-keyout", f"{name}.key", "-out", f"{name}.crt")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    network.start_broker(f"listener {port} 127.0.0.1\ncertfile own.crt\nkeyfile own.key\n"
                         "cafile own.crt\nrequire_certificate true\n")
    settings = re.search(r"```conf\nhost = .*?\n(.*?)```", COOKBOOK, re.S)[1]
    settings += f"host = 127.0.0.1\nport = {port}\ncert-file = own.crt\nkey-file = own.key\n"

    network.start_service(settings + "ca-file = strange.crt\n", stderr=subprocess.PIPE)
    assert b"error" in network.service.stderr.readline().lower()
    assert not network.heard("connection")
    network.service.terminate()
    network.service.wait()

    network.start_service(settings + "ca-file = own.crt\n")
    network.await_connection("online")
    steps = re.findall(r"^\$ (.*)\n((?:[^$`].*\n)*)", COOKBOOK, re.M)
    assert len(steps) == 4
    for command, shown in steps:
        assert network.run("sh", "-c", command, text=True).stdout == shown
    wait_until(lambda: player.ctl("get", "ticket") == "43")


@pytest.mark.parametrize("settings, complaint", [
    ("", "either host or broker-socket"),
    (f"broker-socket = b\npasword = {PASSWORD}", "settings:2: write KEY = VALUE"),
    ("broker-socket = b\r\nname = all\r\n", "name may have"),
    ("broker-socket = b\nprefix = a/#", "prefix may have"),
    ("broker-socket = b\nca-file = c", "need tls = yes"),
])
def test_wrong_settings_are_refused(tmp_path, settings, complaint):
    (tmp_path / "settings").write_text(f"{settings}\nplayer-socket = control\n")
    result = subprocess.run([SERVICE, "settings"], cwd=tmp_path, capture_output=True, text=True,
                            timeout=60)
    assert result.returncode == 2 and complaint in result.stderr and PASSWORD not in result.stderr


def test_help_lists_the_settings_in_order():
    text = subprocess.check_output([SERVICE, "--help"], text=True, timeout=60)
    assert " ".join(re.findall(r"^  (.*)", text, re.M)) == (
        "broker-socket ca-file cert-file host key-file name password player-socket port prefix "
        "status-seconds tls username")
