"""[image] fit = crop."""

import json

import numpy as np
import pytest
from PIL import Image

from picture_files import encoded, noise, scene, shown
from studio import GREEN, RED, box_of

WIDE = noise(64, 32)
FILES = {"still": encoded(WIDE, "PNG"), "tall": encoded(noise(32, 64), "PNG"),
         "reduced": encoded(WIDE, "JPEG"),
         "animation": encoded(noise(64, 32, seed=2), "GIF", save_all=True, append_images=[WIDE],
                              duration=50)}


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize("side, filter", [(8, "smooth"), (32, "smooth"), (50, "smooth"),
                                          (50, "nearest")])
def test_crop_is_the_middle_of_what_cover_gives(studio, kind, side, filter):
    def at(fit):
        return shown(studio, FILES[kind], (100, 100), frame=int(kind == "animation"),
                     image=f"size = {side}x{side}\nfit = {fit}\nfilter = {filter}")

    x, y = (0, side // 2) if kind == "tall" else (side // 2, 0)
    expected = np.zeros((100, 100, 3), int)
    expected[:side, :side] = at("cover")[y:y + side, x:x + side]
    assert (at("crop") == expected).all()


def test_a_cropped_picture_is_anchored_by_its_size(studio):
    name = scene(studio, encoded(Image.new("RGB", (64, 8), RED), "PNG"), (40, 40),
                 "size = 10x20\nfit = crop", "anchor = bottom-right")
    assert box_of(studio.frame(name, "--size", "40x40")) == (30, 20, 10, 20)


def test_a_strip_fills_the_scene_with_no_memory_for_what_is_cut_off(studio):
    strip = Image.new("RGB", (4000, 2), RED)
    strip.paste(GREEN, (1990, 0, 2010, 2))
    name = scene(studio, encoded(strip, "PNG"), (100, 100), "size = fill\nfit = crop")
    assert (studio.frame(name, "--size", "100x100", "--max-memory", "200K") == GREEN).all()


@pytest.mark.parametrize("file, keys", [("a.png", "columns = 2"), ("a.json", "")])
def test_each_frame_of_a_sheet_is_cropped(studio, file, keys):
    studio.save("a.png", WIDE)
    frames = [{"frame": dict(x=x, y=0, w=32, h=32)} for x in (0, 32)]
    studio.write(json.dumps({"frames": frames}), "a.json")
    frame = shown(studio, file, (32, 10), f"{keys}\nsize = fill\nfit = crop", frame=1)
    assert (frame == WIDE.crop((32, 11, 64, 21))).all()


def test_a_wrong_fit_is_answered_with_crop_among_the_choices(studio):
    name = scene(studio, FILES["still"], (9, 9), "size = fill\nfit = cut")
    assert "cover, crop, stretch" in studio.refusal("check", name)
