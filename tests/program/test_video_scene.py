"""The shipped video loop with its film."""

import subprocess
import wave

import numpy as np
import pytest

from scene_copy import script
from studio import box_of, read_stream

BUTTON = (0xff, 0xd2, 0x7a)
RIGHT = np.s_[:, 160:]  # where no words lie over the loop


@pytest.fixture
def folder(studio):
    return studio.new("video")


def frame_of(clip, seconds):
    """As the ffmpeg command decodes it."""
    return read_stream(subprocess.check_output(
        ["ffmpeg", "-v", "error", "-ss", str(seconds), "-i", clip, "-frames:v", "1",
         "-s", "320x180", "-f", "image2pipe", "-c:v", "ppm", "-"]))[0]


def is_like(seen, expected):
    """The scalers differ in the colour of edges. A Moon in another place differs far more."""
    return np.count_nonzero((abs(seen.astype(int) - expected) > 90).any(axis=2)) < 20


def test_the_film_plays_with_its_music_and_then_the_loop_is_back(studio, folder):
    frames = studio.frames(folder, "--size", "320x180", "--refresh", "2/5", "--frames", 6,
                           "--do", "1s key enter", "--audio", "mix.wav")
    before, mars, _, _, _, after = frames
    for frame, seconds in (before, 0), (after, 12.5 - 8):
        assert is_like(frame[RIGHT], frame_of(folder / "loop.mp4", seconds)[RIGHT])
        assert box_of(frame[120:], BUTTON)
    assert not is_like(before[RIGHT], after[RIGHT])
    assert is_like(mars, frame_of(folder / "film.mp4", 1.5))

    with wave.open(str(studio.folder / "mix.wav")) as mix:
        left = np.frombuffer(mix.readframes(12 * 48000), "<i2")[::2]
    peaks = abs(left).reshape(12, 48000).max(axis=1)
    assert peaks[0] == 0 and all(peaks[1:9] > 3000) and not any(peaks[10:])


def test_a_film_that_was_left_starts_from_its_beginning_again(studio, folder):
    keys = script(["0s key enter", "1s key backspace", "2s key kpenter"])
    loop, mars = studio.frames(folder, "--size", "320x180", "--start", "1.5s", "--refresh", "1/2",
                               "--frames", 2, *keys)
    assert box_of(loop[120:], BUTTON)
    assert is_like(mars, frame_of(folder / "film.mp4", 1.5))
