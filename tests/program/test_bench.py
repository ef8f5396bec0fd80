"""What `bench` reports, and the progress of long jobs. No speed is asserted."""

import json
import os
import pty
import re
import signal
import subprocess

from studio import PROGRAM


def test_bench_reports_frame_times_and_a_number_of_sprites(studio):
    result = studio.run("bench", "--json", "--size", "320x240", "--sprites", 7, "--threads", 1)
    figures = json.loads(result.stdout)
    assert (figures["width"], figures["sprites"], figures["threads"]) == (320, 7, 1)
    assert 0 < figures["render_ms"]["p50"] <= figures["render_ms"]["p99"]
    assert 0 < figures["bytes_per_frame"] <= 320 * 240 * 4
    tried = [int(line.split()[2]) for line in result.stderr.decode().splitlines()]
    assert figures["max_sprites"] in (0, *tried) and len(tried) > 1
    assert figures["holds_refresh"] in (True, False)


def test_bench_names_the_group_that_it_counts(studio):
    studio.block("dot.png", (0, 0, 255), (2, 2))
    # The second group leaves room for one sprite, so the search is short.
    name = studio.write("[scene]\nsize = 8x8\n[image dot]\nfile = dot.png\n[box back]\nsize = 8x8\n"
                        "[sprite café%s]\nimage = dot\n[sprite rest]\nimage = dot\n"
                        "count = 1999999\nvisible = off")
    assert "in the first group, [sprite café%s]\n" in studio.run("bench", name).stdout.decode()
    assert json.loads(studio.run("bench", name, "--json").stdout)["first_group"] == "café%s"


def test_bench_of_a_scene_with_no_sprites_names_no_count(studio):
    text = studio.output("bench", studio.write("[scene]\nsize = 8x8")).decode()
    assert "median" in text and "Holds" not in text
    assert re.search("^This scene +(holds|does not hold) 60 Hz", text, re.M)


def test_a_long_render_shows_progress_on_a_terminal_and_wipes_it(studio):
    ours, theirs = pty.openpty()
    with subprocess.Popen([PROGRAM, "render", "--size", "64x64", "--frames", "1000000000", "-o",
                           "x.png"], cwd=studio.folder, stderr=theirs) as process:
        seen = b""
        while b" of 1000000000 (" not in seen:
            seen += os.read(ours, 100)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 0
    while not seen.endswith(b"\r\x1b[K"):
        seen += os.read(ours, 100)
    os.close(ours)
    os.close(theirs)
