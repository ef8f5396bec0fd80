"""loop = file: animations that play as often as their file says."""

import json

import pytest
from PIL import Image

from studio import BLUE, GREEN, RED

COLOURS = {RED: "r", GREEN: "g", BLUE: "b"}


def animation(studio, name, **options):
    first, *rest = (Image.new("RGB", (4, 4), colour) for colour in COLOURS)
    first.save(studio.folder / name, save_all=True, append_images=rest, duration=50, **options)
    return name


def tagged_sheet(studio, **tag):
    picture = Image.new("RGB", (3, 1))
    picture.putdata(list(COLOURS))
    studio.save("a.png", picture)
    frames = [{"frame": dict(x=x, y=0, w=1, h=1), "duration": 50} for x in range(3)]
    tags = [{"name": "tag", "from": 0, "to": 2, **tag}]
    return studio.write(json.dumps({"frames": frames, "meta": {"frameTags": tags}}), "a.json")


def scene(studio, file, keys):
    return studio.write(f"[scene]\nsize = 4x4\n[image a]\nfile = {file}\n"
                        f"[sprite a]\nimage = a\n{keys}\n")


def played(studio, file, keys, *options):
    """A letter for each 50 ms."""
    frames = studio.frames(scene(studio, file, keys), "--size", "4x4", "--frames", 36, *options)
    return "".join(COLOURS[tuple(frame[0, 0])] for frame in frames[::3])


@pytest.mark.parametrize("name, options, expected", [
    ("a.gif", {}, "rgbbbbbbbbbb"),
    ("a.gif", {"loop": 1}, "rgbrgbbbbbbb"),
    ("a.gif", {"loop": 0}, "rgbrgbrgbrgb"),
    ("a.png", {"loop": 2}, "rgbrgbbbbbbb"),
    ("a.png", {"loop": 0}, "rgbrgbrgbrgb"),
    ("a.webp", {"loop": 1, "lossless": True}, "rgbbbbbbbbbb"),
    ("a.webp", {"loop": 0, "lossless": True}, "rgbrgbrgbrgb"),
])
def test_a_file_plays_as_often_as_it_says_only_when_asked_to(studio, name, options, expected):
    animation(studio, name, **options)
    assert played(studio, name, "loop = file") == expected
    assert played(studio, name, "") == "rgb" * 4


@pytest.mark.parametrize("keys, expected", [("direction = reverse", "bgrbgrrrrrrr"),
                                            ("direction = pingpong", "rgbgrgbgrrrr"),
                                            ("frames = 0..1", "rgrggggggggg"),
                                            ("frame-time = 100ms", "rrggbbrrggbb")])
def test_a_play_count_holds_with_the_other_keys(studio, keys, expected):
    assert played(studio, animation(studio, "a.gif", loop=1), f"loop = file\n{keys}") == expected


@pytest.mark.parametrize("keys", ["", "frame-time = 50ms"])
def test_the_last_of_many_plays_ends_on_time(studio, keys):
    name = animation(studio, "a.gif", loop=59999)
    assert played(studio, name, f"loop = file\n{keys}", "--start", "8999.7s") == "rgbrgbbbbbbb"


@pytest.mark.parametrize("tag, expected", [
    ({}, "rgbrgbrgbrgb"),
    ({"repeat": "1"}, "rgbbbbbbbbbb"),
    ({"repeat": 2, "direction": "reverse"}, "bgrbgrrrrrrr"),
    ({"repeat": "3", "direction": "pingpong"}, "rgbgrgbbbbbb"),
])
def test_a_tag_repeats_as_in_aseprite(studio, tag, expected):
    assert played(studio, tagged_sheet(studio, **tag), "frames = tag\nloop = file") == expected


def test_check_points_out_a_play_count_that_the_scene_does_not_mention(studio):
    result = studio.run("check", scene(studio, animation(studio, "a.gif", loop=2), ""))
    assert result.returncode == 0
    assert b"scene.ini:6: note: " in result.stderr and b"loop = file" in result.stderr
    for keys in "loop = on", "loop = file", "frames = 1":
        studio.output("check", scene(studio, "a.gif", keys))
    studio.output("check", "a.gif")
    studio.output("check", scene(studio, animation(studio, "a.gif", loop=0), ""))
