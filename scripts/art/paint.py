"""What the generators share: a canvas, and shapes to paint on it.

A shape is a field of signed distances, negative inside. Its edge is therefore smooth at any
scale, `np.minimum` joins two shapes, and `np.maximum` keeps what they have in common.
"""

from pathlib import Path

import numpy as np
import numpy.typing as npt
from PIL import Image, ImageColor

Field = npt.NDArray[np.float64]
Point = tuple[float, float]

SCENES = Path(__file__).resolve().parents[2] / "assets/scenes"


def rgb(colour: str) -> Field:
    return np.array(ImageColor.getrgb(colour)[:3]) / 255


def ramp(along: Field, *colours: str) -> Field:
    """The colours, spread evenly as `along` goes from 0 to 1."""
    stops = np.linspace(0, 1, len(colours))
    channels = np.array([rgb(colour) for colour in colours]).T
    return np.dstack([np.interp(along, stops, channel) for channel in channels])


class Pen:
    """Makes shapes in a frame of reference."""

    def __init__(self, x: Field, y: Field) -> None:
        self.x, self.y = x, y

    def at(self, x: float, y: float, degrees: float = 0) -> "Pen":
        """A pen with its origin at x, y, turned clockwise."""
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        right, down = self.x - x, self.y - y
        return Pen(right * cos + down * sin, down * cos - right * sin)

    def disc(self, x: float, y: float, radius: float) -> Field:
        distance: Field = np.sqrt((self.x - x) ** 2 + (self.y - y) ** 2) - radius
        return distance

    def oval(self, x: float, y: float, half_width: float, half_height: float) -> Field:
        u, v = (self.x - x) / half_width + 1e-9, (self.y - y) / half_height
        reach = np.hypot(u, v)
        distance: Field = reach * (reach - 1) / np.hypot(u / half_width, v / half_height)
        return distance

    def box(self, x: float, y: float, half_width: float, half_height: float,
            corner: float = 0) -> Field:
        u, v = abs(self.x - x) - half_width + corner, abs(self.y - y) - half_height + corner
        outside = np.hypot(np.maximum(u, 0), np.maximum(v, 0))
        distance: Field = outside + np.minimum(np.maximum(u, v), 0) - corner
        return distance

    def line(self, start: Point, end: Point, radius: float) -> Field:
        u, v = self.x - start[0], self.y - start[1]
        run, rise = end[0] - start[0], end[1] - start[1]
        along = np.clip((u * run + v * rise) / (run * run + rise * rise), 0, 1)
        distance: Field = np.hypot(u - run * along, v - rise * along) - radius
        return distance

    def polygon(self, *corners: Point) -> Field:
        """A convex polygon, with its corners in clockwise order."""
        sides = [((self.x - x) * (next_y - y) - (self.y - y) * (next_x - x))
                 / np.hypot(next_x - x, next_y - y)
                 for (x, y), (next_x, next_y) in zip(corners, corners[1:] + corners[:1])]
        distance: Field = np.max(sides, axis=0)
        return distance


class Canvas(Pen):
    """A clear picture, measured in units of `zoom` pixels from the pixel `origin`."""

    def __init__(self, width: int, height: int, origin: Point = (0, 0), zoom: float = 1) -> None:
        super().__init__((np.arange(width)[None, :] + 0.5 - origin[0]) / zoom,
                         (np.arange(height)[:, None] + 0.5 - origin[1]) / zoom)
        self.zoom = zoom
        self.premultiplied = np.zeros((height, width, 4))

    def wash(self, colour: str | Field, cover: Field | float = 1) -> None:
        """Lays a colour on, as thickly at each pixel as `cover` says."""
        size = self.premultiplied.shape[:2]
        cover = np.broadcast_to(np.clip(cover, 0, 1), size)
        touched = cover > 0.001
        paint = np.broadcast_to(rgb(colour) if isinstance(colour, str) else colour, (*size, 3))
        source = np.pad(paint[touched], ((0, 0), (0, 1)), constant_values=1)
        below = self.premultiplied[touched]
        self.premultiplied[touched] = below + (source - below) * cover[touched][:, None]

    def fill(self, shape: Field, colour: str | Field, opacity: Field | float = 1,
             blur: float = 0) -> None:
        cover = np.clip(0.5 - shape / (blur + 1.5 / self.zoom), 0, 1)
        self.wash(colour, cover * cover * (3 - 2 * cover) * opacity)

    def picture(self) -> Image.Image:
        alpha = self.premultiplied[..., 3:]
        straight = np.dstack([self.premultiplied[..., :3] / np.maximum(alpha, 1e-9), alpha])
        return Image.fromarray(np.round(straight * 255).astype(np.uint8), "RGBA")


def glow(side: int) -> Image.Image:
    """A white light with a bright core, for a scene to tint and to add."""
    canvas = Canvas(side, side, (side / 2, side / 2), side / 2)
    radius = canvas.disc(0, 0, 0)
    canvas.wash("white", np.exp(-(radius * 5) ** 2) + 0.7 * np.clip(1 - radius, 0, 1) ** 2)
    return canvas.picture().convert("LA")


def sheet(frames: list[Image.Image], columns: int) -> Image.Image:
    width, height = frames[0].size
    whole = Image.new(frames[0].mode, (columns * width, -(-len(frames) // columns) * height))
    for index, frame in enumerate(frames):
        whole.paste(frame, (index % columns * width, index // columns * height))
    return whole


def place(name: str) -> Path:
    """The path of a file under assets/scenes/, with its folder made."""
    (SCENES / name).parent.mkdir(parents=True, exist_ok=True)
    return SCENES / name


def save(picture: Image.Image, name: str) -> None:
    if name.endswith(".jpg"):
        picture.convert("RGB").save(place(name), quality=93, subsampling=0, optimize=True)
    else:
        picture.save(place(name), optimize=True)
