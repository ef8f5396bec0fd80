"""The quiz scene: Earth in a halo, for the start page."""

import numpy as np
from PIL import Image

from paint import Canvas, save
from planets import earth

SIDE = 860

if __name__ == "__main__":
    halo = Canvas(SIDE, SIDE, (SIDE / 2, SIDE / 2), SIDE / 2)
    halo.wash("#7fc4ff", 0.5 * np.clip((1 - halo.disc(0, 0, 0)) / 0.2, 0, 1) ** 3)
    save(Image.alpha_composite(halo.picture(), earth(SIDE)), "quiz/earth.png")
