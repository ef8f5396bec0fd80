"""The tear test's marks: one white pixel to stretch, a ramp of greys, and a one-pixel check."""

from pathlib import Path

import numpy as np
from PIL import Image

FOLDER = Path("assets/scenes/teartest")

if __name__ == "__main__":
    Image.new("L", (1, 1), 255).save(FOLDER / "white.png")
    Image.fromarray(np.tile(np.arange(256, dtype=np.uint8), (16, 1))).save(FOLDER / "ramp.png")
    rows, columns = np.indices((16, 256))
    Image.fromarray(((rows + columns) % 2 * 255).astype(np.uint8)).save(FOLDER / "check.png")
