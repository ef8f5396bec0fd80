"""Frames, screenshots and reports: their names, and what a failure leaves behind."""

import json
import os
import resource
import signal
import stat
import subprocess

import pytest
from PIL import Image

from studio import BLUE, GREEN, PROGRAM

RENDER = ("render", "--size", "320x240")


def contents(studio):
    return {str(path.relative_to(studio.folder)): path.read_bytes()
            for path in studio.folder.rglob("*") if path.is_file()}


def fill_the_disk():
    """No file can grow past 20 bytes. That holds the 2x2 pixels of a screenshot in memory."""
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))


@pytest.mark.parametrize("arguments", [
    ("-o", "old.png"), ("-o", "new.png"), ("-o", "new.ppm"), ("-o", "f%d.png"), ("-o", "link.png"),
    ("-o", os.devnull, "--report", "old.png"), ("-o", os.devnull, "--report", "new.json"),
    ("-o", os.devnull, "--do", "0s screenshot old.png"),
    ("-o", os.devnull, "--do", "0s screenshot new.png")], ids=" ".join)
def test_a_full_disk_changes_no_file(studio, arguments):
    studio.write("earlier", "old.png")
    (studio.folder / "link.png").symlink_to("old.png")
    before = contents(studio)
    assert "cannot write" in studio.refusal("render", "--size", "2x2", *arguments, status=1,
                                            preexec_fn=fill_the_disk)
    assert contents(studio) == before


@pytest.mark.parametrize("report", ["old.json", "new.json"])
def test_a_render_that_fails_leaves_the_report_as_it_was(studio, report):
    studio.write("{}", "old.json")
    before = contents(studio)
    studio.refusal(*RENDER, "-o", "x.png", "--report", report, "--do", "0s scene nope.ini")
    assert contents(studio) == before


@pytest.mark.parametrize("target_exists", [True, False])
def test_a_symbolic_link_stays_and_its_target_is_written(studio, target_exists):
    studio.write("earlier", "there/x.png" if target_exists else "there/other")
    (studio.folder / "there/middle.png").symlink_to("x.png")
    (studio.folder / "link.png").symlink_to("there/middle.png")
    studio.output(*RENDER, "-o", "link.png")
    assert os.readlink(studio.folder / "link.png") == "there/middle.png"
    assert Image.open(studio.folder / "there/x.png").size == (320, 240)


def test_a_file_keeps_its_permissions_and_a_new_one_follows_the_umask(studio):
    (studio.folder / studio.write("earlier", "x.png")).chmod(0o604)
    studio.output(*RENDER, "-o", "x.png", "--report", "r.json", umask=0o027)
    assert [stat.S_IMODE((studio.folder / name).stat().st_mode)
            for name in ("x.png", "r.json")] == [0o604, 0o640]


def test_a_hard_link_gets_the_new_contents_too(studio):
    os.link(studio.folder / studio.write("earlier", "x.png"), studio.folder / "same.png")
    studio.output(*RENDER, "-o", "x.png")
    assert Image.open(studio.folder / "same.png").size == (320, 240)


def test_a_fifo_gets_the_report(studio):
    os.mkfifo(studio.folder / "fifo")
    with open(os.open(studio.folder / "fifo", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        studio.output(*RENDER, "-o", "x.png", "--report", "fifo")
        assert json.load(reader)["frames"] == 1


def test_dev_stdout_is_the_open_file_and_not_its_name(studio):
    with open(studio.folder / "captured", "w+b") as captured:
        subprocess.run([PROGRAM, *RENDER, "-o", "/dev/stdout"], stdout=captured, check=True)
        assert Image.open(captured).size == (320, 240)


@pytest.mark.parametrize("existing, name, written", [
    ([], "50%%discount.png", ["50%discount.png"]),
    ([], "50%%-%02d.png", ["50%-00.png", "50%-01.png"]),
    ([], "50%%%d.png", ["50%0.png", "50%1.png"]),
    ([], "50%discount.png", ["500iscount.png", "501iscount.png"]),
    ([], "50%%.png", ["50%%.png"]),
    (["50%discount.png"], "50%discount.png", ["50%discount.png"]),
    (["100%done/a"], "100%done/out.png", ["100%done/out.png"]),
    (["100%%done/a"], "100%%done/%d.png", ["100%%done/0.png", "100%%done/1.png"]),
    (["take0/a", "take1/a"], "take%d/x.png", ["take0/x.png", "take1/x.png"]),
])
def test_a_percent_sign_in_the_name_of_frames(studio, existing, name, written):
    for path in existing:
        studio.write("earlier", path)
    before = contents(studio)
    studio.output(*RENDER, "--frames", 2, "-o", name)
    assert sorted(path for path, _ in contents(studio).items() - before.items()) == written


@pytest.mark.parametrize("name, wanted, other", [
    ("50%discount.png", "50%discount.png", None),
    ("50%%discount.png", "50%discount.png", None),
    ("50%%discount.png", "50%%discount.png", "50%discount.png"),
    ("5%d%d.png", "5%d%d.png", None),
    ("100%done/a.png", "100%done/a.png", None),
    ("100%done/f%d.png", "100%done/f1.png", None),
    ("50%%-%d.png", "50%-0.png", None),
    ("50%%.png", "50%%.png", "50%.png"),
    ("a%%d.png", "a%0.png", "a%d.png"),
    ("f%d.png", "f1.png", "f%d.png"),
])
def test_a_percent_sign_in_the_name_of_an_image(studio, name, wanted, other):
    studio.block(f"9%d%%/{wanted}", GREEN)
    if other:
        studio.block(f"9%d%%/{other}", BLUE)
    scene = studio.write(f"[scene]\nsize = 10x10\nbackground = red\n[image a]\nfile = {name}\n"
                         "[sprite a]\nimage = a", "9%d%%/scene.ini")
    assert tuple(studio.frame(scene)[5, 5]) == GREEN
