"""What the generators of sound share: a struck bell, and a track to place its notes on."""

import wave
from pathlib import Path

import numpy as np

from paint import Field

RATE = 24000
# Of each partial: its frequency as a multiple of the note's, its level, and how much faster than
# the note it dies away.
PARTIALS = (1, 1, 1), (2, 0.28, 1.8), (3.01, 0.1, 3), (4.2, 0.05, 6)
ATTACK_S = 0.004
RELEASE_S = 0.25


class Track:
    def __init__(self, seconds: float) -> None:
        self.time: Field = np.arange(round(seconds * RATE)) / RATE
        self.samples = np.zeros_like(self.time)

    def strike(self, start: float, note: int, decay: float, level: float = 1) -> None:
        """The note is a MIDI number: 69 is 440 Hz. It falls to 37% in `decay` seconds."""
        age = np.maximum(self.time - start, 0)
        phase = 2 * np.pi * 440 * 2 ** ((note - 69) / 12) * age
        attack = np.minimum(age / ATTACK_S, 1)
        for multiple, share, haste in PARTIALS:
            envelope = level * share * attack * np.exp(-age * haste / decay)
            self.samples += envelope * np.sin(multiple * phase)

    def save(self, path: Path) -> None:
        """As 16-bit mono at half of full scale, so that two sounds at once do not clip."""
        samples = self.samples * np.minimum((self.time[-1] - self.time) / RELEASE_S, 1)
        with wave.open(str(path), "wb") as file:
            file.setnchannels(1)
            file.setsampwidth(2)
            file.setframerate(RATE)
            file.writeframes(np.round(samples / abs(samples).max() * 16383).astype("<i2").tobytes())
