"""Ten times the input is ten times the work. Instructions are counted, so no clock is read."""

import re
import subprocess

import pytest
from PIL import Image

from studio import PROGRAM


def sections(studio, count):
    return studio.write("".join(
        f"[image i{n}]\nfile = red.png\n[sprite s{n}]\nimage = i{n}\n"
        f"[timer t{n}]\nevery = 1s\ndo = toggle s{n}\n" for n in range(count)))


def tweens(studio, count):
    """A chain of tweens on one layer, and one tween on all the layers."""
    names = " ".join(f"s{n}" for n in range(count))
    return studio.write(
        f"[image i]\nfile = red.png\n[tween all]\nlayer = {names}\ntint = red -> blue\nloop = on\n"
        + "".join(f"[sprite s{n}]\nimage = i\n[tween t{n}]\nlayer = s0\nopacity = -> 50%\n"
                  f"time = 0.5ms\nrunning = {int(n == 0)}\n"
                  f"on-end = {f'start t{n + 1}' if n + 1 < count else 'none'}\n"
                  for n in range(count)))


def grid_frames(studio, count):
    studio.save("sheet.png", Image.new("RGB", (100, count // 10), "red"))
    return studio.write("[image i]\nfile = sheet.png\nframe-size = 1x1\n[sprite s]\nimage = i")


def numbered_files(studio, count):
    for number in range(count):
        studio.block(f"f{number}.png", (255, 0, 0), (1, 1))
    return studio.write("[image i]\nfile = f%d.png\n[sprite s]\nimage = i")


def linked_scenes(studio, count):
    for number in range(count):
        studio.write(f"[timer t]\nafter = 1s\ndo = scene s{(number + 1) % count}.ini",
                     f"s{number}.ini")
    return "s0.ini"


def instructions(studio, *arguments):
    if studio.sanitized:
        pytest.skip("valgrind cannot run a sanitized program")
    result = subprocess.run(
        ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null",
         PROGRAM, *arguments],
        cwd=studio.folder, capture_output=True, text=True, check=True)
    return int(re.search(r"I\s+refs:\s+([\d,]+)", result.stderr)[1].replace(",", ""))


@pytest.mark.parametrize("make", [sections, tweens, grid_frames, numbered_files])
def test_loading_grows_in_step_with_the_scene(studio, make):
    few, some, many = (instructions(studio, "render", make(studio, count), "--size", "8x8",
                                    "--start", "2s", "-o", "x.ppm") for count in (10, 210, 2010))
    assert 8 < (many - few) / (some - few) < 13


def test_check_grows_in_step_with_the_linked_scenes(studio):
    few, some, many = (instructions(studio, "check", linked_scenes(studio, count))
                       for count in (10, 110, 1010))
    assert 8 < (many - few) / (some - few) < 13
