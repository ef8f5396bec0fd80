"""What needs a display or a keyboard, in a virtual machine: run, its socket, keys and probe."""

import json
import os
import platform
import subprocess

import pytest

from compat import HERE, PROGRAM, build_with_library, types_of, without
from vm import Hardware, Kernel, Machine, bochs, program_files, wait_for

SOCKET = "/run/control"
STILL = b"[image ball]\nfile = /release/ball.png\n[sprite balls]\nimage = ball\ncount = 4\n"

# The report's fields that depend on the machine or on the moment.
UNSTEADY = "cpu", "threads", "frames", "missed", "worst_lag", "scene_ms", "render_ms"


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    if platform.machine() != "x86_64" and not os.environ.get("CI"):
        pytest.skip("the virtual machine needs an x86-64 host")
    folder = tmp_path_factory.mktemp("programs")
    subprocess.run(["cc", HERE / "socket_client.c", "-o", folder / "socket-client"], check=True)
    build_with_library(HERE / "key_user.c", HERE / "release", folder / "key-user")
    files = {**program_files(PROGRAM), **program_files(folder / "socket-client"),
             **program_files(folder / "key-user"), "/still.ini": STILL,
             "/release/ball.png": HERE / "release/ball.png", "/scenes": HERE / "scenes"}
    with Machine(Kernel.fetch(), Hardware([bochs()]), files) as machine:
        machine.plug_keyboard()
        yield machine


@pytest.fixture
def start(machine):
    """Starts a command, and returns once it reads the keyboard."""
    processes = []

    def start(command):
        processes.append(process := machine.start(command))
        wait_for("the keyboard to be opened",
                 lambda: machine.keyboards() <= set(process.open_files()))
        return process

    yield start
    for process in processes:
        if process.running():
            process.signal("TERM")
            process.wait()


def ask(machine, request):
    """`request` is a format for printf. The reply is one line of JSON."""
    reply = machine.output(f"printf '{request}' | socket-client {SOCKET}")
    assert reply.endswith("\n") and reply.count("\n") == 1
    return json.loads(reply)


def status(machine):
    return without(ask(machine, r"status\n")["answer"], *UNSTEADY)


def test_the_socket_gives_the_same_replies(machine, start, assert_as_released):
    player = start(f"kmsprite /still.ini --socket {SOCKET}")
    wait_for("the first frame", lambda: ask(machine, r"status\n")["answer"]["frames"])
    replies = {"mode": machine.output(f"stat -c %a {SOCKET}"), "start": status(machine)}
    for request in [r"add 5\n", r"add 2\r\n", "remove", r"ad 5\n", r"pause\n", r"resume\n",
                    r"screenshot x.png\n", r"reload\n", r"scene /scenes/broken.ini\n",
                    r"scene /scenes/next one.ini\n"]:
        reply = ask(machine, request)
        replies[request] = [{**reply, "error": bool(reply.get("error"))}, status(machine)]
    replies["blank"] = ask(machine, r"blank on\n")
    wait_for("the display to be blank", lambda: status(machine)["display"] == "blank")
    replies["quit"] = [ask(machine, r"quit\n"), player.wait()]
    assert_as_released(replies)


@pytest.mark.parametrize("options", [
    "", "--device /dev/dri/card0 --connector Virtual-1 --format xrgb8888 --touch swap-xy",
    "--kiosk --error-screen --sprites 9 --rotate 90",
])
def test_run_reports_the_same(machine, assert_as_released, options):
    report = json.loads(
        machine.output(f"kmsprite run /still.ini --duration 100ms --report - {options}"))
    # A whole number of milliseconds is written as an integer, so scene_ms may have either type.
    assert isinstance(report["scene_ms"], (int, float))
    assert_as_released([without(report, *UNSTEADY), types_of(without(report, "scene_ms"))])


@pytest.mark.parametrize("keys", [
    "kp_add equal kp_add kp_subtract minus esc", "kp_multiply pgup kp_divide q", "pgdn ctrl+c",
    "1 kp_2 3 backspace ret esc", "spc esc", "ret kp_enter esc",
])
def test_keys_have_the_same_effect(machine, start, assert_as_released, keys):
    player = start("kmsprite /still.ini --report -")
    machine.press(*keys.split())
    assert_as_released([player.wait(), without(json.loads(player.stdout()), *UNSTEADY)])


def test_sighup_reloads_and_sigterm_ends_with_status_0(machine, start):
    player = start(f"kmsprite /still.ini --socket {SOCKET}")
    ask(machine, r"count 9\n")
    player.signal("HUP")
    wait_for("the scene to start again", lambda: status(machine)["sprites"] == 4)
    player.signal("TERM")
    assert player.wait() == 0


def test_probe_has_the_same_fields_for_a_card_and_a_keyboard(machine, assert_as_released):
    probe = json.loads(machine.output("kmsprite probe --json"))
    card, = probe["cards"]
    connector, = card["connectors"]
    keyboard, = (node for node in probe["inputs"] if node["device"] in machine.keyboards())
    assert_as_released({
        "card": without(card, "connectors"), "connector": without(connector, "modes"),
        "mode": types_of(connector["modes"][0]), "keyboard": without(keyboard, "device"),
        "choice": without(probe["choice"], "reason"), "reason": types_of(probe["choice"]["reason"]),
        "obstacle": probe["obstacle"]})


def test_the_library_opens_the_display_and_passes_keys_on(machine, start, assert_as_released):
    program = start("key-user")
    machine.press("a", "q", "kp_1", "esc")
    assert_as_released([program.wait(), *program.stdout().splitlines()])
