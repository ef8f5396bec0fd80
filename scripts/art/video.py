"""The video scene: the sky and the music of its clips, which scripts/art/clips/encode makes."""

import numpy as np
from PIL import Image, ImageDraw

from bells import Track
from paint import SCENES, Canvas, ramp

FOLDER = SCENES.parents[1] / "build/art"
STOP_S = 2  # the time that film.ini gives each planet
CHORDS = (48, 67, 72, 76), (45, 69, 72, 76), (41, 69, 72, 77), (43, 67, 74, 79)


def sky() -> Image.Image:
    canvas = Canvas(1920, 1080)
    canvas.wash(ramp(canvas.disc(1500, 700, 0) / 1600, "#232a6e", "#141a4c", "#0b1030", "#070a22"))
    random = np.random.RandomState(9)
    stars = Image.new("L", (3840, 2160))
    for x, y, size, level in random.uniform((0, 0, 3, 40), (3840, 2160, 7.5, 220), (260, 4)):
        ImageDraw.Draw(stars).ellipse((x, y, x + size, y + size), int(level))
    canvas.wash("#dfe6ff", np.asarray(stars.reduce(2)) / 255)
    return canvas.picture()


def music() -> Track:
    """A bass note and a rising chord for each planet."""
    track = Track(STOP_S * len(CHORDS) + 1)
    for stop, (bass, *notes) in enumerate(CHORDS):
        track.strike(STOP_S * stop + 0.5, bass + 12, decay=1.1)
        for step, note in enumerate(notes, 1):
            track.strike(STOP_S * stop + 0.5 + step / 3, note, decay=0.6, level=0.5)
    return track


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    sky().save(FOLDER / "sky.png")
    music().save(FOLDER / "music.wav")
