"""The cookbook's departures, on a copy that `kmsprite new` makes. See also tests/vm/."""

import json
import os
import signal
import subprocess
from itertools import islice

import numpy as np
import pytest

OPTIONS = "--size", "640x360", "--zone", "UTC", "--now", "2030-01-07 09:41:07"
CLOCK, TABLE, TICKER = np.s_[:56, 440:], np.s_[58:330], np.s_[332:]
DELAYED = (0xb3, 0x20, 0x2c)


@pytest.fixture
def board(studio):
    return studio.new("departures")


def replace(board, delays, notice="Mind the gap between the train and the platform"):
    trains = [{"time": f"10:{number:02}", "to": "Zürich", "via": None, "platform": number,
               "delay": delay, "status": "Late" if delay else "On time"}
              for number, delay in enumerate(delays)]
    (board / "new").write_text(json.dumps({"notices": [notice], "trains": trains}))
    (board / "new").replace(board / "departures.json")


def red_rows(frame):
    return [row for row in range(8) if tuple(frame[100 + 28 * row, 18]) == DELAYED]


def test_pages_turn_and_only_delayed_trains_are_red(studio, board):
    replace(board, [0, 3, 0, 0, 0, 0, 0, 12, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 45])
    frames = studio.frames(board, *OPTIONS, "--refresh", "1/8", "--frames", 4)
    assert [red_rows(frame) for frame in frames] == [[1, 7], [0], [2], [1, 7]]
    assert np.array_equal(frames[3][TABLE], frames[0][TABLE])


def test_the_clock_changes_at_each_second(studio, board):
    frames = studio.frames(board, *OPTIONS, "--refresh", 2, "--frames", 5)
    changed = [not np.array_equal(one[CLOCK], next_one[CLOCK])
               for one, next_one in zip(frames, frames[1:])]
    assert changed == [False, True, False, True]


def test_the_table_follows_each_file_while_the_ticker_keeps_its_step(studio, board):
    def follow(frames):
        """At this size the ticker moves by one pixel in each frame."""
        before = next(frames)
        for frame in frames:
            assert len(np.unique(frame[TICKER])) > 50
            assert np.array_equal(frame[TICKER][:, 2:-3], before[TICKER][:, 3:-2])
            before = frame
            yield frame

    with studio.playing(board, *OPTIONS, "--frames", 400) as (_, frames):
        frames = follow(frames)
        assert red_rows(next(frames)) == [3]
        for late in 0, 5, 2:
            replace(board, [int(row == late) for row in range(8)], f"Train {late} is late")
            assert any(red_rows(frame) == [late] for frame in frames)
            assert [red_rows(frame) for frame in islice(frames, 5)] == [[late]] * 5


def test_its_script_writes_trains_that_the_board_shows(studio, board):
    (board / "departures.json").unlink()
    with subprocess.Popen(["sh", board / "update.sh"], start_new_session=True) as script:
        try:
            while not (board / "departures.json").exists():
                assert script.poll() is None
        finally:
            os.killpg(script.pid, signal.SIGTERM)
    trains = json.loads((board / "departures.json").read_text())["trains"]
    late = [row for row, train in enumerate(trains[:8]) if train["delay"]]
    assert late and red_rows(studio.frame(board, *OPTIONS)) == late
