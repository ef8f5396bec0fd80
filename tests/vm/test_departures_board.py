"""The departures board on a guest whose clock counts instructions and not the host's load.

The guest has one slow processor, on which the kernel also composes and sums each refresh. So the
screen is tiny, and the scene is not averaged down to it.
"""

import itertools
import shutil

import numpy as np
import pytest
from PIL import Image

from crcs import record, vkms_crc
from stage import ROOT
from vm import Hardware, vkms


@pytest.fixture(scope="module")
def machine(boot):
    with boot(Hardware([vkms(160, 120)], counted_time=True)) as machine:
        yield machine


def test_the_departures_board_follows_its_script_and_its_ticker_moves_at_each_refresh(
        stage, scenes):
    """The cookbook's scene with quicker pages. Its own script replaces the file as it plays."""
    board = shutil.copytree(ROOT / "assets/scenes/departures", scenes / "board")
    scene = board / "scene.ini"
    scene.write_text(scene.read_text().replace("page-time = 8s", "page-time = 800ms")
                     .replace("[scene]", "[scene]\nfilter = nearest"))
    stage.machine.output("mkdir /scenes/board")
    for path in board.iterdir():
        stage.machine.write(f"/scenes/board/{path.name}", path.read_bytes())
    now = ["--zone", "UTC", "--now", "2030-01-07T09:41:07.5"]
    report, crcs = record(stage, "board/scene", "sh /scenes/board/update.sh & sleep 0.5; kill $!",
                          " ".join(now))

    def render():
        return np.array([np.asarray(frame) for frame in stage.render("board/scene", 125,
                                                                     options=now)])
    old = render()
    (board / "departures.json").write_text(stage.machine.output("cat /scenes/board/*.json"))
    new = render()
    clocks = [old[frame, :29] for frame in (0, 60, 120)]
    tables = {(data, page): frames[page * 60 - 60, 29:97] for page in (1, 2)
              for data, frames in (("old", old), ("new", new))}

    def parts_of(crc, frame):
        """The second, file and page that the kernel saw with that frame's ticker, or None."""
        for (second, clock), (name, table) in itertools.product(enumerate(clocks), tables.items()):
            if vkms_crc(Image.fromarray(np.vstack([clock, table, old[frame, 97:]]))) == crc:
                return second, *name
        return None

    start = next(refresh for refresh, crc in crcs if parts_of(crc, 0))
    shown = [parts_of(crc, refresh - start) for refresh, crc in crcs
             if 0 <= refresh - start < report["frames"]]
    assert len(shown) == report["frames"] > 1.9 * report["refresh_hz"]
    assert report["missed"] == 0 and None not in shown
    seconds, files, pages = ([part for part, _ in itertools.groupby(parts)]
                             for parts in zip(*shown))
    assert (seconds, files, pages) == ([0, 1, 2], ["old", "new"], [1, 2, 1])
