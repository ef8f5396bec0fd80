"""An SD image with VIDEO=yes. It is too slow for CI; docs/testing.md says how to run it."""

import re

import numpy as np
import pytest

from card import good_image
from stage import ROOT
from vm import Pi, read_card, wait_for

SHOW = ROOT / "assets/scenes/video"

MEMORY_LOGGER = """
until dmesg | grep -q "the player is running"; do sleep 1; done
dmesg -n 7
echo "test:" $(grep -E 'MemTotal|MemAvailable' /proc/meminfo) end >/dev/kmsg
"""


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    return good_image(tmp_path_factory.mktemp("image"), SHOW, "VIDEO=yes")


@pytest.fixture(scope="module")
def card(image, tmp_path_factory):
    return read_card(image, tmp_path_factory.mktemp("card"))


def test_the_libraries_are_on_the_card_with_their_notices_and_not_in_the_initramfs(card):
    assert (card / "initrd.img").stat().st_size < 10 << 20
    sources = (card / "licences/sources.txt").read_text()
    for library, source in ("libavcodec", "ffmpeg"), ("libx264", "x264"), ("libvpx", "libvpx"):
        assert list(card.glob(f"video/{library}.so.*"))
        [notice] = card.glob(f"licences/{library}*.txt")
        assert "copyright" in notice.read_text().lower()
        assert re.search(rf"^{source} \(= \d", sources, re.M)


def test_the_pi_plays_the_loop_and_fits_a_small_boards_memory(image):
    def shows_earths_seas():
        red, _, blue = np.asarray(pi.screendump()).astype(int).T
        return np.count_nonzero(blue - red > 120) > 5000

    with Pi(image, (640, 360), script=MEMORY_LOGGER) as pi:
        pi.await_player()
        wait_for("the loop", shows_earths_seas)
        before = pi.screendump().tobytes()
        wait_for("the Moon to move", lambda: pi.screendump().tobytes() != before)
        pi.await_log(" kB end")
        total, available = re.search(r"MemTotal: (\d+) kB MemAvailable: (\d+)", pi.log()).groups()
    used_mib = (int(total) - int(available)) >> 10
    print(f"{used_mib} MiB are in use")
    assert used_mib < 400, "a board with 512 MB has no more"
