"""The fireworks scene's spark: a white core in a soft halo, for the scene to tint."""

import numpy as np
from PIL import Image

from paint import save

SIDE = 21

if __name__ == "__main__":
    radius = np.hypot(*(np.indices((SIDE, SIDE)) - SIDE // 2))
    light = 1.5 * np.exp(-(radius / 3) ** 2) + 0.3 * np.clip(1 - radius / 10, 0, 1) ** 2
    alpha = np.round(255 * np.clip(light, 0, 1)).astype(np.uint8)
    save(Image.fromarray(np.dstack([np.full_like(alpha, 255), alpha]), "LA"), "fireworks/spark.png")
