import json
import os
import signal
import subprocess

import numpy as np
import pytest
from PIL import Image

from studio import PROGRAM, box_of

SMALL = ("--size", "320x240")


def test_help_and_version_go_to_standard_output(studio):
    assert studio.output("--version").startswith(b"kmsprite 0.")
    assert b"--sprites" in studio.output("--help")
    text = studio.output("render", "--help")
    assert b"--frames" in text and b"--duration" not in text


@pytest.mark.parametrize("arguments, cause", [
    ("rendr", 'did you mean "render"'),
    ("--sprits 3", 'did you mean "--sprites"'),
    ("--frames 3", "not an option of run"),
    ("--sprites", "needs a value"),
    ("--sprites many", "whole number"),
    ("--sprites 2000001", "over the limit of 2000000"),
    ("--sprites 0", "fewer than 1"),
    ("--threads 0", "from 1 to 16"),
    ("--duration 5", "no unit"),
    ("--mode 1080p", "1280x720"),
    ("--touch flip", "swap-xy"),
    ("--rotate 45", "0, 90, 180 or 270"),
    ("--hud fps", "lag, time, off"),
    ("a.ini b.ini", "too many"),
    ("missing.ini", 'no file "missing.ini"'),
    ("check", "needs a scene"),
    ("render", "-o frame.png"),
    ("render -o x.png --size 16385x1", "16384"),
    ("render -o x.png --refresh 0", "--refresh"),
    ("render -o x.png --frames 0", "--frames"),
    ("render -o x.jpg", ".png or .ppm"),
    ("render -o %d-%d.png", "more than one"),
    ("render -o - --report -", "both name"),
    ("render red.png -o red.png", "being played"),
])
def test_a_wrong_command_line_gets_one_line_and_status_2(studio, arguments, cause):
    message = studio.refusal(*arguments.split())
    assert cause in message and message.count("\n") == 1


@pytest.mark.parametrize("arguments", ["-o nowhere/x.png", "-o /dev/full",
                                       "-o x.png --report nowhere/r.json", "-o x.png --report ."])
def test_output_that_cannot_be_written_is_status_1(studio, arguments):
    assert "cannot write" in studio.refusal("render", *SMALL, *arguments.split(), status=1)


def test_run_never_falls_back_to_no_display(studio):
    result = studio.run("--device", studio.folder / "card9", "--duration", "1s")
    assert result.returncode != 0 and b"card9" in result.stderr


def test_probe_says_what_stands_in_the_way(studio):
    facts = json.loads(studio.output("probe", "--json", "--device", studio.folder / "card9"))
    assert facts["choice"] is None and "card9" in facts["obstacle"]


def test_the_three_kinds_of_output_hold_the_same_pixels(studio):
    arguments = (*SMALL, "--sprites", 9, "--frames", 3)
    stream = studio.frames(*arguments)
    studio.output("render", *arguments, "-o", "last.png")
    studio.output("render", *arguments, "-o", "100%s%n-%04d.png")
    assert len(stream) == 3 and not np.array_equal(stream[1], stream[2])
    assert np.array_equal(Image.open(studio.folder / "last.png"), stream[2])
    for index, frame in enumerate(stream):
        assert np.array_equal(Image.open(studio.folder / f"100%s%n-{index:04}.png"), frame)


def test_the_report_has_every_field(studio):
    report = studio.report("--frames", 61, "--sprites", 12, "--refresh", "59.94")
    times = report.pop("render_ms")
    assert 0 < times["p50"] <= times["p99"] <= times["max"]
    assert report.pop("cpu") in ("c", "sse2", "avx2", "neon") and report.pop("threads") >= 1
    expected = {"device": None, "driver": "memory", "connector": None, "width": 1920,
                "height": 1080, "refresh_hz": 59.94, "pacing": "none", "frames": 61, "missed": 0,
                "worst_lag": 0, "sprites": 12, "scene_ms": 1001.001, "recoveries": 0, "planes": 1}
    assert {name: report[name] for name in expected} == expected
    assert report["bytes_written"] > 1920 * 1080 * 4


@pytest.mark.parametrize("hud", ["lag", "time"])
def test_600_steps_equal_one_jump(studio, hud):
    arguments = (*SMALL, "--sprites", 30, "--hud", hud)
    assert np.array_equal(studio.frame(*arguments, "--frames", 601),
                          studio.frame(*arguments, "--start", "10s"))


def test_the_plain_c_tier_draws_the_same(studio):
    arguments = ("render", *SMALL, "--sprites", 30, "--frames", 5, "-o", "-")
    plain = {**os.environ, "KMSPRITE_CPU": "c"}
    assert studio.output(*arguments, env=plain) == studio.output(*arguments)


def test_a_seed_decides_the_picture(studio):
    first, again, other = (studio.frame(*SMALL, "--sprites", 9, "--seed", n) for n in (5, 5, 6))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_a_picture_bounces_at_one_pixel_a_frame(studio):
    frames = studio.frames("red.png", "--size", "60x40", "--hud", "off", "--frames", 200)
    places = np.array([box_of(frame)[:2] for frame in frames])
    assert (abs(np.diff(places, axis=0)) == 1).all()
    assert tuple(places.min(axis=0)) == (0, 0) and tuple(places.max(axis=0)) == (50, 30)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_with_status_0_and_a_report(studio, stop):
    with subprocess.Popen([PROGRAM, "render", *SMALL, "--frames", "1000000000", "-o", "-",
                           "--report", "r.json"], cwd=studio.folder,
                          stdout=subprocess.PIPE) as process:
        assert process.stdout.read(2) == b"P6"
        process.send_signal(stop)
        process.communicate(timeout=60)
    assert process.returncode == 0
    assert json.loads((studio.folder / "r.json").read_text())["frames"] >= 1


@pytest.mark.parametrize("file, options", [
    ("red.png", "-o red.png"), ("red.png", "-o x.png --report ./red.png"),
    ("f%d.png", "--frames 2 -o f%d.png"), ("red.png", "-o x.png --report scene.ini"),
    ("gone.png", "-o x.png --report scene.ini"),
    ("red.png", "-o x.png --options options.txt --report options.txt")])
def test_nothing_that_the_scene_is_made_from_is_overwritten(studio, file, options):
    studio.block("f1.png", (1, 2, 3))
    studio.write("rotate = 90", "options.txt")
    studio.write(f"[image a]\nfile = {file}\n[sprite a]\nimage = a")
    before = {path: path.read_bytes() for path in studio.folder.iterdir()}
    assert "being played" in studio.refusal("render", "scene.ini", *options.split())
    assert {path: path.read_bytes() for path in studio.folder.iterdir()} == before


def test_more_than_16_threads_count_as_16(studio):
    assert [studio.report(*SMALL, "--threads", n)["threads"] for n in (16, 17, 1024)] == [16] * 3


def test_the_help_of_ctl_lists_the_actions(studio):
    text = studio.output("ctl", "--help").decode()
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert "burst EMITTER N Emits N particles at once" in lines
    assert "blank on|off Powers the display down or up" in lines
