"""The flags, options.txt, the fields of the JSON output, and the exit statuses."""

import json
import re
import shlex
import signal
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from compat import (ACTIONS, NO_CARD, PROGRAM, frame_hashes, output, render, run, types_of,
                    without)

PLAYING = "run render bench"
EVERY_COMMAND = "run render check probe bench ctl"

# Each flag, with the commands that take it and forms of its value.
FLAGS = {
    "--sprites": (PLAYING, ["0", "1000000"]),
    "--seed": (PLAYING, ["0", "4294967295"]),
    "--hud": (PLAYING, ["lag", "time", "off", "Lag"]),
    "--threads": (PLAYING, ["1", "1024"]),
    "--rotate": (PLAYING, ["0", "90", "180", "270"]),
    "--report": ("run render", ["report.json", "-"]),
    "--max-memory": (f"{PLAYING} check", ["4096", "64K", "200M", "1.5G", "1T", "200 MiB", "2gb"]),
    "--device": ("run probe", ["/dev/dri/card1"]),
    "--connector": ("run probe", ["HDMI-A-1"]),
    "--mode": ("run probe", ["1280x720", "1280x720@60", "1920x1080@59.94"]),
    "--format": ("run", ["xrgb8888", "rgb565", "RGB565"]),
    "--touch": ("run", ["swap-xy", "invert-x", "invert-y", "swap-xy,invert-x, invert-y"]),
    "--options": ("run render check", ["release/card/options.txt"]),
    "--kiosk": ("run", []),
    "--error-screen": ("run", []),
    "--socket": ("run ctl", ["control"]),
    "--duration": ("run", ["250ms", "0.5s", "1/30s", "5min", "2h", "1d"]),
    "--output": ("render", ["x.png", "x%04d.png", "x.ppm", "-"]),
    "-o": ("render", ["x.png"]),
    "--frames": ("render", ["1", "1000000000000"]),
    "--start": ("render", ["0s", "250ms", "1/30s", "5min", "2h", "1d"]),
    "--refresh": ("render", ["60", "59.94", "60000/1001"]),
    "--size": ("render check bench", ["1x1", "1920x1080"]),
    "--do": ("render", ["2s add 10"]),
    "--json": ("probe bench", []),
    "--input": ("probe", []),
    "--version": (EVERY_COMMAND, []),
    "-V": (EVERY_COMMAND, []),
}


@pytest.mark.parametrize("flag", FLAGS)
def test_a_flag_is_taken_by_the_same_commands(flag):
    commands, values = FLAGS[flag]
    forms = [[flag, value] for value in values] or [[flag]]
    forms += [[f"{flag}={value}"] for value in values[:1] if flag.startswith("--")]
    for command in commands.split():
        for form in forms:
            # The program reads the whole command line before it prints the version.
            assert re.match(rb"kmsprite \d+\.\d+\.\d+", output(command, *form, "--version"))


@pytest.mark.parametrize("command", ["", *EVERY_COMMAND.split()])
def test_help_goes_to_standard_output(command):
    for flag in ("--help", "-h"):
        assert b"--version" in output(*command.split(), flag)


@pytest.mark.parametrize("arguments", [
    "--sprites 9", "--seed 5", "--hud lag", "--hud time", "--threads 1", "--max-memory 8M",
    "--rotate 90", "--size 100x100", "--start 1min", "--refresh 59.94", "--refresh=1/2 --",
])
def test_a_flag_of_render_has_the_same_effect(assert_as_released, arguments):
    frames = frame_hashes(output("render", "-o", "-", "--frames", 2, *arguments.split(), ACTIONS))
    assert_as_released(frames)


@pytest.mark.parametrize("name", ["x.png", "x%04d.png", "x.ppm", "x%d.ppm"])
def test_render_writes_the_same_files(assert_as_released, name):
    output("render", ACTIONS, "--frames", 3, "--output", name)
    files = {}
    for path in sorted(Path().glob("x*")):
        with Image.open(path) as picture:
            header = b"P6\n%d %d\n255\n" % picture.size
            files[path.name] = [picture.format, picture.mode,
                                *frame_hashes(header + picture.convert("RGB").tobytes())]
    assert_as_released(list(map(list, files.items())))


@pytest.mark.parametrize("text", [
    "rotate = 0", "rotate = 90", "rotate = 180", "Rotate=270 # upright", "hud = lag",
    "hud = time ; figures", "hud = off", "mode = 1280x720@60", "mode = 800x480",
    "connector = HDMI-A-2", "format = rgb565", "format = xrgb8888",
    "touch = swap-xy, invert-x, invert-y", "\ufeffrotate = 90\r\nhud = lag\r\n",
    "[screen]\nrotate = 90", "",
])
def test_a_line_of_options_txt_means_the_same(assert_as_released, text):
    Path("options.txt").write_bytes(text.encode())
    assert_as_released(render(ACTIONS, "--options", "options.txt", "--rotate", 180)["frames"])


def test_the_shipped_options_txt_means_the_same_with_its_lines_off_and_on(assert_as_released):
    shipped = Path("release/card/options.txt")
    Path("on.txt").write_text(re.sub(r"^#(?=\w)", "", shipped.read_text(), flags=re.MULTILINE))
    assert_as_released([render(ACTIONS, "--options", path) for path in (shipped, "on.txt")])


def test_the_report_has_the_same_fields(assert_as_released):
    report = output("render", ACTIONS, "--frames", 2, "-o", "last.ppm", "--report", "-")
    assert_as_released(types_of(json.loads(report)))


def test_the_report_names_the_instruction_set_and_threads_asked_for(monkeypatch):
    monkeypatch.setenv("KMSPRITE_CPU", "c")
    report = json.loads(output("render", ACTIONS, "--threads", 1, "-o", "x.ppm", "--report", "-"))
    assert (report["cpu"], report["threads"]) == ("c", 1)


def test_probe_has_the_same_fields(assert_as_released):
    probe = json.loads(output("probe", "--json", *NO_CARD))
    assert isinstance(probe["inputs"], list)
    assert_as_released(types_of(without(probe, "inputs")))


def test_bench_has_the_same_fields(assert_as_released):
    assert_as_released(types_of(json.loads(output("bench", "scenes/next one.ini", "--json"))))


@pytest.mark.parametrize("arguments", [
    f"check {ACTIONS}", "check", "check scenes/broken.ini", f"check scenes/broken.ini {ACTIONS}",
    "check missing.ini", "check release/kmsprite.h",
    "check release/scenes/lobby.ini --max-memory 1K", f"check {ACTIONS} --options missing.txt",
    f"check {ACTIONS} --options {ACTIONS}",
    "rendr", "render", "render --frames", "render -o x.png --frames 0", "render -o x.png --nope",
    "render -o x.png --rotate 45", f"render {ACTIONS} -o no-folder/x.png",
    f"render {ACTIONS} -o /dev/full", "render scenes/broken.ini -o x.png",
    f"run {ACTIONS} --device no-card", f"{ACTIONS} --device no-card", "--device no-card",
    "run scenes/broken.ini --device no-card", "probe --device no-card", "probe extra",
    "bench scenes/broken.ini", "ctl --socket nobody", "ctl --socket nobody status",
])
def test_a_command_ends_with_the_same_status(assert_as_released, arguments):
    result = run(*shlex.split(arguments))
    assert result.returncode == 0 or result.stderr
    assert_as_released(result.returncode)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=lambda stop: stop.name)
def test_a_signal_ends_render_with_status_0(stop):
    with subprocess.Popen([PROGRAM, "render", ACTIONS, "--frames", "1000000000", "-o", "-"],
                          stdout=subprocess.PIPE) as process:
        assert process.stdout.read(2) == b"P6"
        process.send_signal(stop)
        process.communicate(timeout=60)
    assert process.returncode == 0
