"""SIGINT and SIGTERM end the program with status 0, whatever it is waiting for."""

import contextlib
import json
import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from studio import PROGRAM, RED, Studio, read_stream

TIMEOUT_S = 30
RENDER = ("render", "--size", "320x240")
BLOCKED_WRITES = [
    ("-o", "-"), ("-o", "unopened"), ("-o", "unread.ppm"), ("-o", "x.png", "--report", "-"),
    ("-o", "x.png", "--report", "unopened"), ("-o", "x.png", "--do", "0s status"),
    ("-o", "x.png", "--do", "0s screenshot unread.ppm")]


@contextlib.contextmanager
def started(studio, *arguments, stdout=subprocess.DEVNULL):
    with subprocess.Popen([PROGRAM, *arguments], cwd=studio.folder, stdout=stdout,
                          stderr=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for_status(process, condition):
    """Waits until the fields of /proc/PID/status meet the condition."""
    deadline = time.monotonic() + TIMEOUT_S
    while not condition(dict(line.split(":\t", 1) for line in
                             Path(f"/proc/{process.pid}/status").read_text().splitlines())):
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.005)


def handles_stops(status):
    return (int(status["SigCgt"], 16) | int(status["SigBlk"], 16)) >> (signal.SIGTERM - 1) & 1


def is_blocked(status):
    return handles_stops(status) and status["State"].startswith("S")


@contextlib.contextmanager
def full_pipe():
    reader, writer = os.pipe2(os.O_NONBLOCK)
    with contextlib.suppress(BlockingIOError):
        while True:
            os.write(writer, bytes(4096))
    os.set_blocking(writer, True)
    yield writer
    os.close(reader)
    os.close(writer)


def stop_while_blocked(studio, arguments):
    """Returns the exit status, the messages and the folder."""
    for name in ("unopened", "unread.ppm"):
        os.mkfifo(studio.folder / name)
    with full_pipe() as pipe, open(studio.folder / "unread.ppm", "r+b", buffering=0), started(
            studio, *RENDER, "--threads", "1", "--report", "r.json", *arguments,
            stdout=pipe) as process:
        wait_for_status(process, is_blocked)
        process.terminate()
        return process.wait(TIMEOUT_S), process.stderr.read(), studio.folder


@pytest.fixture(scope="module")
def blocked_runs(tmp_path_factory):
    """They run at the same time, because each waits a second before it gives up."""
    with ThreadPoolExecutor(len(BLOCKED_WRITES)) as pool:
        return {arguments: pool.submit(stop_while_blocked, Studio(tmp_path_factory.mktemp("run")),
                                       arguments) for arguments in BLOCKED_WRITES}


@pytest.mark.parametrize("arguments", BLOCKED_WRITES, ids=" ".join)
def test_a_stop_gives_up_a_blocked_write(blocked_runs, arguments):
    status, messages, folder = blocked_runs[arguments].result()
    assert (status, messages) == (0, b"")
    if "--report" not in arguments:
        assert json.loads((folder / "r.json").read_text())["width"] == 320


def test_a_reader_that_keeps_reading_gets_whole_frames(studio):
    with started(studio, *RENDER, "--threads", "1", "--frames", "1000000", "-o", "-",
                 stdout=subprocess.PIPE) as process:
        wait_for_status(process, is_blocked)
        process.terminate()
        frames = read_stream(process.communicate(timeout=TIMEOUT_S)[0])
    assert {frame.shape for frame in frames} == {(240, 320, 3)}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("command", ["render -o x.png --report r.json", "bench",
                                     "run --device card9 --error-screen"])
def test_a_stop_cancels_the_first_load(studio, command, stop):
    """The last image is missing, so a load that went on would end with status 2."""
    studio.block("large.png", RED, (2000, 2000))
    studio.write("".join(f"[image i{n}]\nfile = large.png\nsize = 8x8\n" for n in range(200))
                 + "[image last]\nfile = missing.png")
    before = set(studio.folder.iterdir())
    with started(studio, *command.split(), "scene.ini") as process:
        wait_for_status(process, handles_stops)
        process.send_signal(stop)
        assert process.wait(TIMEOUT_S) == 0
        assert b"stopped while the scene was loading" in process.stderr.read()
    assert set(studio.folder.iterdir()) == before
