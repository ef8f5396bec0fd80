"""One scene on screens of other sizes."""

import resource

import numpy as np
import pytest
from PIL import Image

from studio import BLACK, PROGRAM, RED, box_of

TEAL = (1, 127, 254)


def flat_scene(studio, size, fit):
    return studio.write(f"[scene]\nsize = {size}\nfit = {fit}\nbackground = #017ffe\n")


def show_noise(studio, size, screen, keys):
    """Random pixels that fill a scene, and the screen that shows them."""
    noise = np.random.default_rng(1).integers(0, 256, (size[1], size[0], 3), np.uint8)
    studio.save("noise.png", Image.fromarray(noise))
    scene = studio.write(f"[scene]\nsize = {size[0]}x{size[1]}\n{keys}\n"
                         "[image noise]\nfile = noise.png\n"
                         "[sprite noise]\nimage = noise\nposition = 0, 0\n")
    return noise, studio.frame(scene, "--size", f"{screen[0]}x{screen[1]}")


def resample(pixels, axis, length):
    """Bilinear between centres to enlarge, and the mean under each pixel to shrink."""
    count = pixels.shape[axis]
    old, new = np.arange(count)[None, :], np.arange(length)[:, None]
    step = count / length
    if length >= count:
        weights = 1 - abs(np.clip((new + 0.5) * step - 0.5, 0, count - 1) - old)
    else:
        weights = (np.minimum((new + 1) * step, old + 1) - np.maximum(new * step, old)) / step
    return np.moveaxis(np.tensordot(weights.clip(0), pixels, (1, axis)), 0, axis)


@pytest.mark.parametrize("size, fit, box", [
    ("60x40", "contain", (15, 0, 162, 108)),
    ("96x20", "contain", (0, 34, 192, 40)),
    ("500x500", "contain", (42, 0, 108, 108)),
    ("60x40", "cover", (0, 0, 192, 108)),
    ("60x40", "stretch", (0, 0, 192, 108)),
    ("60x40", "integer", (36, 14, 120, 80)),
    ("384x108", "integer", (0, 27, 192, 54)),
    ("60x40", "center", (66, 34, 60, 40)),
    ("300x40", "center", (0, 34, 192, 40)),
    ("1x1", "contain", (42, 0, 108, 108)),
    ("16384x1", "contain", (0, 53, 192, 1)),
    ("16384x1", "cover", (0, 0, 192, 108)),
    ("1x16384", "stretch", (0, 0, 192, 108)),
])
def test_a_flat_scene_fills_its_rectangle_exactly_and_the_margin_is_black(studio, size, fit, box):
    x, y, width, height = box
    expected = np.full((108, 192, 3), BLACK)
    expected[y:y + height, x:x + width] = TEAL
    frame = studio.frame(flat_scene(studio, size, fit), "--size", "192x108")
    assert np.array_equal(frame, expected)


def test_whole_factors_give_exact_blocks(studio):
    noise, frame = show_noise(studio, (50, 30), (150, 90), "fit = integer")
    assert np.array_equal(frame, noise.repeat(3, 0).repeat(3, 1))


def test_cover_cuts_off_both_ends_equally(studio):
    noise, frame = show_noise(studio, (50, 30), (60, 60), "fit = cover\nfilter = nearest")
    assert np.array_equal(frame, noise[:, 10:40].repeat(2, 0).repeat(2, 1))


# Odd sides, so that no centre lies on an edge, where Pillow's rounding decides.
SCREENS = [(333, 217), (77, 41), (301, 37), (45, 191), (3, 1)]


@pytest.mark.parametrize("screen", SCREENS)
def test_nearest_gives_the_pixels_that_pillow_does(studio, screen):
    noise, frame = show_noise(studio, (131, 89), screen, "fit = stretch\nfilter = nearest")
    assert np.array_equal(frame, Image.fromarray(noise).resize(screen, Image.NEAREST))


@pytest.mark.parametrize("screen", SCREENS)
def test_smooth_is_within_three_levels_of_the_formula(studio, screen):
    """On each axis, a place in 128ths costs up to one level and rounding half of one."""
    noise, frame = show_noise(studio, (131, 89), screen, "fit = stretch")
    error = frame - resample(resample(noise, 0, screen[1]), 1, screen[0])
    assert abs(error).max() <= 3
    assert abs(error.mean()) < 0.5


def test_a_scene_too_large_to_scale_is_refused_with_the_cure(studio):
    if b"__asan_init" in PROGRAM.read_bytes():
        pytest.skip("AddressSanitizer cannot start under a cap on address space")

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))

    arguments = ["--size", "192x108", "-o", "last.ppm"]
    message = studio.refusal("render", flat_scene(studio, "16384x16384", "contain"), *arguments,
                             status=1, preexec_fn=cap)
    assert "16384x16384" in message and "fit = center" in message
    studio.output("render", flat_scene(studio, "16384x16384", "center"), *arguments,
                  preexec_fn=cap)
    assert box_of(np.array(Image.open(studio.folder / "last.ppm")), TEAL) == (0, 0, 192, 108)


@pytest.mark.parametrize("fit, size", [
    ("stretch", (50, 50)), ("contain", (50, 25)), ("cover", (100, 50)), ("integer", (40, 20))])
def test_a_picture_meets_its_size_as_its_fit_says(studio, fit, size):
    studio.block("red.png", RED, (20, 10))
    scene = studio.write(f"[scene]\nsize = 200x100\n[image a]\nfile = red.png\nsize = 50x50\n"
                         f"fit = {fit}\n[sprite a]\nimage = a")
    assert box_of(studio.frame(scene)) == (0, 0, *size)


@pytest.mark.parametrize("keys, complaint", [
    ("fit = cover", "fit needs a size"), ("size = 900x900\nfit = cover", "16384")])
def test_a_picture_that_cannot_be_fitted_is_refused(studio, keys, complaint):
    studio.block("red.png", RED, (1, 20))
    assert complaint in studio.refusal("check", studio.write(f"[image a]\nfile = red.png\n{keys}"))
