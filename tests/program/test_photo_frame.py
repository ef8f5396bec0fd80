"""The cookbook's photo frame, on a copy that `kmsprite new` makes."""

import os
import shutil
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from studio import BLUE, GREEN, RED, WHITE, box_of

# Each frame shows the next slide, half-way through its 10 seconds.
EACH_SLIDE = "--start", "5s", "--refresh", "1/10", "--frames", 10000


@pytest.fixture
def photos(studio):
    """The folder of pictures, without the samples."""
    folder = studio.new("photos") / "photos"
    shutil.rmtree(folder)
    folder.mkdir()
    return folder


def test_photos_fade_and_zoom_and_only_one_with_a_caption_has_words(studio, photos):
    target = Image.new("RGB", (400, 300), RED)
    target.paste(GREEN, (100, 0, 300, 300))
    target.save(photos / "IMG_9.png")
    Image.new("RGB", (300, 400), BLUE).save(photos / "IMG_10.png")
    (photos / "IMG_10.txt").write_bytes("\ufeffZoë at sea\r\n".encode())
    first, late, fading, second = (
        studio.frame(photos.parent, "--size", "400x300", "--start", start)
        for start in ("0s", "10s", "10.75s", "15s"))

    assert box_of(first, GREEN) == pytest.approx((100, 0, 200, 300), abs=2)
    # It grows by 8% in 11.5 s.
    assert box_of(late[:50], GREEN)[2] == pytest.approx(200 * (1 + 0.08 * 10 / 11.5), abs=2)
    assert fading[0, 0] == pytest.approx((127, 0, 127), abs=2)
    assert (second[:50] == BLUE).all()
    words = studio.frame(studio.write("[text t]\ntext = Zoë at sea\nfont-size = 40\nsize = fill\n"
                                      "align = center\nvalign = bottom\nposition = 0, -48"),
                         "--size", "400x300")
    assert box_of(words, WHITE)
    assert np.array_equal((second == WHITE).all(axis=2), (words == WHITE).all(axis=2))


def test_files_come_and_go_while_it_plays(studio, photos):
    for name, colour in ("a.png", RED), ("b.png", GREEN):
        Image.new("RGB", (40, 30), colour).save(photos / name)
    with studio.playing(photos.parent, "--size", "200x150", *EACH_SLIDE) as (_, frames):
        colours = (tuple(frame[0, 0]) for frame in frames)
        assert list(islice(colours, 4)) == [RED, GREEN, RED, GREEN]
        Image.new("RGB", (40, 30), BLUE).save(photos / "c.png")
        (photos / "a.png").unlink()
        later = list(islice(colours, 12))
    assert set(later) <= {RED, GREEN, BLUE}
    assert later[-4:] in ([GREEN, BLUE] * 2, [BLUE, GREEN] * 2)


def test_1000_photos_each_take_a_turn_in_the_memory_of_10(studio, photos):
    for name, colour in ("0.jpg", RED), ("1.jpg", BLUE):
        studio.block(name, colour, (80, 60))

    def peak_kib(count):
        """Every tenth photo is red."""
        for number in range(len(os.listdir(photos)), count):
            os.link(studio.folder / f"{min(number % 10, 1)}.jpg", photos / f"IMG_{number}.JPG")
        with studio.playing(photos.parent, "--size", "80x60", *EACH_SLIDE) as (player, frames):
            reds = [frame[0, 0, 0] > frame[0, 0, 2] for frame in islice(frames, count + 10)]
            status = Path(f"/proc/{player.pid}/status").read_text()
        assert reds == [number % 10 == 0 for number in range(count + 10)]
        return int(status.split("VmHWM:")[1].split()[0])

    few, many = peak_kib(10), peak_kib(1000)
    # A slide takes 22 KiB, so all would take 21 MiB. The sanitizer keeps freed memory.
    assert many - few < 2048 or studio.sanitized
