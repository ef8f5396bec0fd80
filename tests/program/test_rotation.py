"""Screens that are mounted on their side or upside down, against Pillow."""

import numpy as np
import pytest
from PIL import Image

ANGLES = [0, 90, 180, 270]


def clockwise(pixels, degrees):
    return np.asarray(Image.fromarray(pixels).rotate(-degrees, expand=True))


def noisy_scene(studio):
    """Random pixels that fill a scene of 150x70."""
    noise = np.random.default_rng(1).integers(0, 256, (70, 150, 3), np.uint8)
    studio.save("noise.png", Image.fromarray(noise))
    return noise, studio.write("[scene]\nsize = 150x70\n[image noise]\nfile = noise.png\n"
                               "[sprite noise]\nimage = noise\nposition = 0, 0\n")


@pytest.mark.parametrize("degrees", ANGLES)
def test_the_default_size_is_the_scene_turned(studio, degrees):
    noise, scene = noisy_scene(studio)
    assert np.array_equal(studio.frame(scene, "--rotate", degrees), clockwise(noise, degrees))


@pytest.mark.parametrize("fit", ["contain", "cover", "stretch", "integer", "center"])
@pytest.mark.parametrize("degrees", ANGLES[1:])
def test_each_frame_is_fitted_to_the_screen_as_it_is_seen(studio, degrees, fit):
    scene = studio.sprite("count = 5\nvelocity = 300, 170", scene=f"fit = {fit}")
    size = "333x211" if degrees == 180 else "211x333"
    upright = studio.frames(scene, "--size", "333x211", "--frames", 6)
    turned = studio.frames(scene, "--size", size, "--frames", 6, "--rotate", degrees)
    assert len(turned) == 6 and not np.array_equal(upright[0], upright[5])
    for got, frame in zip(turned, upright):
        assert np.array_equal(got, clockwise(frame, degrees))
