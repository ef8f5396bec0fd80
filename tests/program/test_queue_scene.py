"""The shipped queue display. tests/vm/test_queue_display.py adds a USB keypad and a power cut."""

import wave

import numpy as np
import pytest

from scene_copy import SceneCopy, assert_same, script
from studio import box_of

KEYS = {"+": "kpplus", "*": "kpasterisk", ".": "kpdot", "-": "kpminus", " ": "kpenter",
        "<": "backspace", **{digit: f"kp{digit}" for digit in "0123456789"}}
PAPER, PULSING_PAPER, REFUSAL = (0xff, 0xfa, 0xf0), (0xff, 0xce, 0x3b), (0xb3, 0x21, 0x3f)


@pytest.fixture
def queue(studio):
    return SceneCopy(studio, "queue", "320x180")


def keys(typed, time="0s"):
    """A space is Enter, and < is Backspace."""
    return [f"{time} key {KEYS.get(character, character)}" for character in typed]


def board(queue, numbers, shown=("title", "advice"), **texts):
    names = "number", "last1", "last2", "last3"
    return queue.expected({**dict(zip(names, numbers.split())), **texts}, shown)


def test_it_starts_with_a_welcome(queue):
    assert_same(queue.frame("0s"), board(queue, "", ["no-ticket", "welcome", "advice"]))


@pytest.mark.parametrize("typed, numbers", [
    ("+", "001"),
    ("+++++", "005 004 003 002"),
    ("49<2 +", "043 042"),
    ("+007 7 07 *", "007 001"),
    ("998 ++", "001 999 998"),
    ("++++3 ", "003 004 002 001"),
    ("++++2 ", "002 004 003 001"),
    ("++++1 ", "001 004 003 002"),
    ("++0 1000 1.5 -3 a12 q 4006381333931  ", "002 001"),
])
def test_keys_call_tickets_and_the_last_three_others_stay_in_view(queue, typed, numbers):
    assert_same(queue.frame("4s", *keys(typed)), board(queue, numbers))


def test_digits_show_as_they_are_typed_and_are_dropped_after_ten_seconds(queue):
    typed = keys("+059<")
    assert_same(queue.frame("9s", *typed),
                board(queue, "001", ["title"], typing="Call ticket 05_"))
    assert_same(queue.frame("11s", *typed), board(queue, "001"))


def test_a_code_that_is_no_ticket_shows_a_refusal_until_a_ticket_is_called(queue):
    assert box_of(queue.frame("1s", *keys("a12 ")), REFUSAL)
    assert not box_of(queue.frame("1s", *keys("a12 12 ")), REFUSAL)


@pytest.mark.parametrize("typed", ["+", "1 ", "*"])
def test_a_call_makes_the_number_pulse_also_for_the_same_ticket(queue, typed):
    entries = *keys("+"), *keys(typed, "4s")
    at_rest = box_of(queue.frame("7s", *entries), PAPER)
    pulsing = box_of(queue.frame("4.5s", *entries), PULSING_PAPER)
    assert np.divide(pulsing[2:], at_rest[2:]) == pytest.approx(1.07, abs=0.02)


def samples_of(path):
    """The first channel, and its rate."""
    with wave.open(str(path)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")
        return samples[::file.getnchannels()], file.getframerate()


@pytest.mark.parametrize("typed, chimes", [("+", True), ("7 ", True), ("*", True), ("a ", False)])
def test_a_call_sounds_the_chime_once(studio, queue, typed, chimes):
    studio.frames(queue.folder, "--size", "16x9", "--refresh", 1, "--frames", 3,
                  *script(keys(typed, "1s")), "--audio", "mix.wav")
    chime, rate = samples_of(queue.folder / "chime.wav")
    mix, mix_rate = samples_of(studio.folder / "mix.wav")
    expected = np.zeros(3 * rate)
    expected[rate:rate + len(chime)] = chime if chimes else 0
    assert abs(chime).max() > 10000
    assert abs(mix[::mix_rate // rate] - expected).max() < 200  # for the change of rate


def test_each_new_ticket_is_sent_out_once(queue):
    assert queue.emitted("1s", *keys("+007 7 x +")) == ["called 1", "called 7", "called 8"]


def test_the_next_start_shows_the_same_numbers_and_counts_on(queue):
    state = ["--state", "state.json"]
    queue.frame("0s", *keys("41 +++"), options=state)
    assert_same(queue.frame("0s", options=state), board(queue, "044 043 042 041"))
    assert_same(queue.frame("4s", *keys("+"), options=state), board(queue, "045 044 043 042"))
