"""`kmsprite ctl` still talks to a player of the release, for which the test stands in."""

import json
import socket
import subprocess
from pathlib import Path

import pytest

from compat import PROGRAM, frame_hashes


def ctl(words, reply, descriptors=()):
    """Returns the request that ctl sent, its exit status, and what it printed."""
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("control")
        listener.listen()
        listener.settimeout(60)
        with subprocess.Popen([PROGRAM, "ctl", "--socket", "control", *words], text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            with listener.accept()[0] as connection:
                request = connection.makefile(newline="").readline()
                socket.send_fds(connection, [json.dumps(reply).encode() + b"\n"], descriptors)
            stdout, stderr = process.communicate(timeout=60)
    return {"request": request.replace(str(Path.cwd()), "$PWD"), "status": process.returncode,
            "stdout": stdout, "stderr": stderr}


@pytest.mark.parametrize("words", [
    ["add", "5"], ["add 5"], ["text", "offer", "-20%"], ["text", "sign", "two\nlines"],
    ["scene", "next one.ini"], ["scene", "/scenes/next.ini"],
], ids=repr)
def test_an_action_is_sent_as_the_same_line(assert_as_released, words):
    assert_as_released(ctl(words, {"status": 0}))


@pytest.mark.parametrize("reply", [
    {"status": 0, "answer": {"sprites": 5, "scene_ms": 16.667, "scene": None}},
    {"status": 1, "error": "the system failed"},
    {"status": 2, "error": "the action is wrong"},
], ids=lambda reply: f"status {reply['status']}")
def test_a_reply_gives_the_same_output_and_status(assert_as_released, reply):
    assert_as_released(ctl(["status"], reply))


def test_a_screenshot_is_read_from_the_descriptor_in_the_reply(assert_as_released):
    Path("pixels").write_bytes(bytes(range(3 * 2 * 4)))
    with open("pixels") as pixels:
        result = ctl(["screenshot", "now.ppm"], {"status": 0, "answer": {"width": 3, "height": 2}},
                     [pixels.fileno()])
    assert_as_released([result, frame_hashes(Path("now.ppm").read_bytes())])
