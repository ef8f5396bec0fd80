"""The demo's ball: six glossy panels, lit from the upper left."""

import numpy as np
import numpy.typing as npt
from PIL import Image

Field = npt.NDArray[np.float64]

PANELS = [(255, 84, 72), (250, 246, 236), (255, 190, 40), (250, 246, 236), (36, 150, 255),
          (250, 246, 236)]
CAP = (250, 246, 236)
OVERSAMPLING = 8


def unit(x: float, y: float, z: float) -> Field:
    vector = np.array([x, y, z])
    return vector / float(np.linalg.norm(vector))


def paint(normals: Field) -> Field:
    """The colour of each point of the sphere before it is lit, in linear light."""
    pole = unit(0.35, -0.5, 0.8)
    east = unit(*np.cross(pole, [0.0, 1.0, 0.0]))
    longitude = np.arctan2(normals @ np.cross(pole, east), normals @ east) + np.pi
    colours = np.array(PANELS)[(longitude / (2 * np.pi) * len(PANELS)).astype(int) % len(PANELS)]
    colours[normals @ pole > 0.975] = CAP
    linear: Field = (colours / 255) ** 2.2
    return linear


def ball(side: int) -> Image.Image:
    fine = side * OVERSAMPLING
    x, y = np.meshgrid(*[(np.arange(fine) + 0.5) / fine * 2 - 1] * 2)
    normals = np.dstack([x, y, np.sqrt(np.clip(1 - x * x - y * y, 0, 1))])

    light = unit(-0.5, -0.6, 0.65)
    diffuse = np.clip(normals @ light, 0, 1)
    rim = np.clip(normals @ unit(0.6, 0.7, -0.2), 0, 1) ** 3
    gloss = np.clip(normals @ unit(*(light + [0, 0, 1])), 0, 1) ** 70
    lit = paint(normals) * (0.10 + 0.95 * diffuse + 0.25 * rim)[..., None] + 0.8 * gloss[..., None]

    inside = (x * x + y * y <= 1)[..., None]
    blocks = (np.dstack([lit, np.ones_like(x)]) * inside).reshape(
        side, OVERSAMPLING, side, OVERSAMPLING, 4).mean(axis=(1, 3))
    straight = blocks[..., :3] / np.maximum(blocks[..., 3:], 1e-9)
    blocks[..., :3] = np.clip(straight, 0, 1) ** (1 / 2.2)
    return Image.fromarray(np.round(blocks * 255).astype(np.uint8), "RGBA")


if __name__ == "__main__":
    ball(64).save("assets/builtin/ball.png", optimize=True)
