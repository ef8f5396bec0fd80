"""The planets scene: a sky with the Sun and the orbits, a sheet of the planets, and a card."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from paint import Canvas, Field, glow, ramp, save, sheet

SIDE = 560
SUN = -380, 600
# The middle of each planet, as planets.ini places it.
PLACES = ((340, 700), (480, 450), (670, 720), (820, 460), (1060, 720), (1370, 390), (1520, 750),
          (1730, 520))

# Coasts, as longitude and latitude in degrees.
LANDS = (
    "-6,36 10,37 11,33 20,31 22,33 32,31 37,20 43,12 51,12 47,4 39,-5 41,-15 35,-22 32,-29 26,-34 "
    "19,-35 12,-18 13,-10 9,-1 9,4 4,6 -8,4 -17,13 -16,22 -10,30",
    "-9,38 -9,43 -1,44 -4,48 4,52 9,55 20,55 24,60 20,63 17,57 11,59 5,59 6,63 18,70 30,71 45,67 "
    "100,76 100,20 88,22 78,8 72,21 66,25 57,26 49,30 52,24 59,22 53,16 44,13 35,29 36,36 27,37 "
    "26,41 22,37 19,42 13,45 17,39 9,44 3,43 -2,37",
    "-78,8 -72,12 -61,10 -51,4 -49,-1 -35,-6 -39,-14 -41,-22 -48,-26 -57,-37 -65,-42 -68,-54 "
    "-75,-50 -70,-19 -76,-14 -81,-5",
    "-78,8 -84,15 -88,21 -96,19 -97,28 -84,30 -80,25 -81,31 -75,36 -70,43 -56,50 -64,60 -78,62 "
    "-80,52 -94,60 -85,70 -130,70 -120,34 -105,19",
    "-5,50 1,51 -3,58 -6,57", "44,-17 49,-12 50,-16 47,-25 44,-24",
)
ICE = "-44,60 -22,70 -20,82 -65,80 -54,69"


class Globe:
    """A sphere in the middle of a frame, with its north pole leaning `tilt` degrees clockwise."""

    def __init__(self, radius: float = 224, tilt: float = 0, side: int = SIDE) -> None:
        self.canvas = Canvas(side, side, (side / 2, side / 2), radius)
        self.pen = self.canvas.at(0, 0, tilt)
        self.disc = self.canvas.disc(0, 0, 1)
        x, y = self.pen.x, self.pen.y
        z = np.sqrt(np.maximum(1 - x * x - y * y, 0))
        lean = 0.24  # radians by which the north pole leans toward the viewer
        self.points = np.dstack([x, z * np.sin(lean) - y * np.cos(lean),
                                 z * np.cos(lean) + y * np.sin(lean)])
        self.latitude = np.degrees(np.arcsin(np.clip(self.points[..., 1], -1, 1)))
        self.longitude = np.degrees(np.arctan2(x, self.points[..., 2]))

    def noise(self, seed: int, across: float, up: float) -> Field:
        """Smooth bumps from about -1 to 1, with these frequencies along and across the equator."""
        random = np.random.RandomState(seed)
        waves = [np.sin(self.points @ (random.normal(size=3) * (across, up, across) * pitch)
                        + random.uniform(0, 7)) / pitch for pitch in (1, 1, 1, 1, 2, 2, 2, 4, 4)]
        bumps: Field = np.sum(waves, axis=0) / 3
        return bumps

    def paint(self, where: Field, colour: str, opacity: float = 1) -> None:
        """Paints the surface where a field is negative."""
        steepness = np.hypot(*np.gradient(where)) * self.canvas.zoom + 1e-9
        self.canvas.fill(np.maximum(where / steepness, self.disc), colour, opacity)

    def spot(self, longitude: float, latitude: float, half_width: float, half_height: float
             ) -> Field:
        across = (self.longitude - longitude) * np.cos(np.radians(latitude))
        reach: Field = np.hypot(across / half_width, (self.latitude - latitude) / half_height)
        return reach - 1

    def bands(self, ripple: Field, south: str, *bands: tuple[float, str]) -> None:
        """Each colour starts at its latitude, from south to north."""
        self.canvas.fill(self.disc, south)
        for latitude, colour in bands:
            self.paint(latitude - self.latitude + ripple, colour)

    def shade(self) -> Image.Image:
        """Adds the night side, away from the Sun on the left, and returns the picture."""
        canvas = self.canvas
        for shift in 0.16, 0.36, 0.6:
            lit = canvas.disc(-shift - 0.1, -shift / 4, 1.1)
            canvas.fill(np.maximum(self.disc, -lit), "#0a0a32", 0.24)
        canvas.fill(np.maximum(self.disc, -canvas.disc(0.05, 0.012, 1.02)), "white", 0.35)
        return canvas.picture()


def mercury() -> Image.Image:
    globe = Globe()
    globe.canvas.fill(globe.disc, "#b5aaa2")
    globe.paint(globe.noise(2, 3, 3) + 0.1, "#9d928e")
    for longitude, latitude, size in ((-34, 34, 13), (14, 8, 9), (-22, -18, 11), (30, 48, 8),
                                      (-56, 0, 7), (24, -32, 12), (-6, 58, 6), (52, 12, 10),
                                      (-10, 22, 4), (-14, -44, 5), (-44, -34, 5), (2, -10, 3)):
        globe.paint(globe.spot(longitude, latitude, size + 1.5, size + 1.5), "#d3c9c0")
        crater = globe.spot(longitude, latitude, size, size)
        globe.paint(crater, "#6f6668")
        globe.paint(np.maximum(crater, globe.spot(longitude + size / 4, latitude, size, size)),
                    "#8c8280")
    return globe.shade()


def venus() -> Image.Image:
    globe = Globe(tilt=-14)
    globe.bands(13 * globe.noise(5, 2.4, 4), "#f6dfae", (-42, "#e9bd78"), (-24, "#f3d497"),
                (-8, "#e2a862"), (6, "#efc986"), (24, "#f9e7bd"), (42, "#ecc383"), (62, "#f9e7bd"))
    return globe.shade()


def earth(side: int = SIDE) -> Image.Image:
    globe = Globe(0.4 * side, tilt=10, side=side)

    def inside(*coasts: str) -> Field:
        chart = Image.new("L", (1440, 720))
        for coast in coasts:
            corners = [tuple(map(int, corner.split(","))) for corner in coast.split()]
            ImageDraw.Draw(chart).polygon([(4 * (x + 180), 4 * (90 - y)) for x, y in corners], 255)
        levels = np.asarray(chart.filter(ImageFilter.GaussianBlur(3))) / 255
        rows = np.clip(4 * (90 - globe.latitude), 0, 719).astype(int)
        columns = (4 * (globe.longitude + 192)).astype(int) % 1440
        seen = Image.fromarray((255 * levels[rows, columns]).astype(np.uint8))
        return 0.5 - np.asarray(seen.filter(ImageFilter.GaussianBlur(1))) / 255

    globe.canvas.fill(globe.disc, "#2c7fe0")
    land = inside(*LANDS)
    globe.paint(land, "#58b868")
    desert = globe.spot(14, 23, 48, 10) + 0.25 * globe.noise(1, 6, 6)
    globe.paint(np.maximum(land, desert), "#e5c983")
    globe.paint(np.minimum(inside(ICE), (80 - globe.latitude) / 9), "#f2f8ff")
    for cloud in ((-46, 34, 17, 3), (-54, 28, 13, 2.4), (-30, -14, 15, 3), (-20, -20, 13, 2.4),
                  (-8, -42, 30, 3), (50, -2, 14, 2.6), (-46, 8, 9, 2)):
        globe.paint(globe.spot(*cloud), "white", 0.9)
    return globe.shade()


def mars() -> Image.Image:
    globe = Globe(tilt=14)
    globe.canvas.fill(globe.disc, "#dd6b3d")
    globe.paint(globe.noise(3, 2, 3) + 0.25, "#ea8a52")
    globe.paint(globe.noise(5, 3, 3) + abs(globe.latitude + 12) / 22 - 0.6, "#a8482f")
    globe.paint(70 - globe.latitude + 5 * globe.noise(4, 6, 6), "#fff3ea")
    return globe.shade()


def jupiter() -> Image.Image:
    globe = Globe(tilt=-4)
    globe.bands(1.8 * globe.noise(7, 8, 9), "#b99c80", (-44, "#e3cba6"), (-35, "#c99a6e"),
                (-29, "#f5e7cd"), (-19, "#c27a4c"), (-7, "#f7ecd6"), (-1, "#ecd2a6"),
                (2, "#f7ecd6"), (8, "#b96d44"), (19, "#f1dfc0"), (27, "#cf9c6c"), (33, "#ead5b2"),
                (43, "#c9ab88"), (58, "#ab927c"))
    for size, colour in (1.3, "#f5e7cd"), (1, "#cf5a3a"), (0.55, "#e27c52"):
        globe.paint(globe.spot(-20, -21, 14 * size, 7.5 * size), colour)
    return globe.shade()


def saturn() -> Image.Image:
    globe = Globe(122, tilt=-20)
    pen, canvas = globe.pen, globe.canvas

    def rings(half: Field) -> None:
        for inner, outer, colour, opacity in ((1.26, 1.52, "#a8946f", 0.55),
                                              (1.53, 1.94, "#f0dcae", 1),
                                              (2.02, 2.26, "#cdb588", 0.95)):
            ring = np.maximum(pen.oval(0, 0, outer, outer * 0.3),
                              -pen.oval(0, 0, inner, inner * 0.3))
            canvas.fill(ring, colour, opacity * half)

    rings(1.0 * (pen.y < 0))
    globe.bands(0 * globe.disc, "#c9ab74", (-30, "#e0c48a"), (-10, "#f5e2b0"), (14, "#dfbb7c"),
                (26, "#eed7a0"), (40, "#d6b67e"), (52, "#e3cb98"), (66, "#b5a684"))
    globe.shade()
    rings(1.0 * (pen.y >= 0))
    return canvas.picture()


def uranus() -> Image.Image:
    globe = Globe(tilt=-82)
    globe.bands(0 * globe.disc, "#86d3dc", (-30, "#92dce2"), (0, "#9fe4e6"), (28, "#b2eeec"),
                (50, "#cdf7f2"))
    return globe.shade()


def neptune() -> Image.Image:
    globe = Globe(tilt=18)
    globe.bands(3 * globe.noise(9, 3, 4), "#3f74d8", (-38, "#4f8ae6"), (-14, "#5c9bf0"),
                (16, "#4f8ae6"), (36, "#66a6f2"), (56, "#4a80de"))
    globe.paint(globe.spot(-22, -12, 14, 7), "#3560c4")
    for cloud in (-16, -22, 18, 1.5), (-30, 30, 22, 1.3), (-6, 25, 14, 1):
        globe.paint(globe.spot(*cloud), "#e4f2ff", 0.85)
    return globe.shade()


def sky() -> Image.Image:
    canvas = Canvas(1920, 1080)
    distance = canvas.disc(*SUN, 0)
    canvas.wash(ramp((distance - 520) / 1700, "#3c2258", "#1a1a4e", "#0d1238", "#080c28"))
    random = np.random.RandomState(6)
    stars = Image.new("L", (3840, 2160))
    for x, y, size, level in random.uniform((0, 0, 2, 40), (3840, 2160, 5.5, 200), (520, 4)):
        ImageDraw.Draw(stars).ellipse((x, y, x + size, y + size), int(level))
    canvas.wash("#dfe6ff", np.asarray(stars.reduce(2)) / 255)
    fade = np.clip(1.25 - abs(canvas.y - SUN[1]) / 330, 0, 1)
    for x, y in PLACES:
        canvas.fill(abs(distance - np.hypot(x - SUN[0], y - SUN[1])) - 1, "#9fb0ff", 0.3 * fade)
    canvas.wash("#ff7a3d", 0.75 * np.exp(-np.maximum(distance - 560, 0) / 90))
    for radius, colour in (570, "#ffa53d"), (548, "#ffc24f"), (512, "#ffdc73"), (462, "#fff0a8"):
        canvas.fill(distance - radius, colour)
    return canvas.picture()


def card() -> Image.Image:
    """A panel of 1400x720 in a margin of 40 for its shadow, with rules for three rows of text."""
    canvas = Canvas(1480, 800, (40, 40))
    panel = canvas.box(700, 360, 700, 360, 44)
    canvas.fill(canvas.box(700, 370, 700, 360, 44), "black", 0.5, blur=56)
    canvas.fill(panel, "#4a58a8")
    canvas.fill(panel + 2, "#1d2558")
    canvas.fill(np.maximum(panel + 2, canvas.x - 620), "#0e1338")
    for y in 440, 512, 584:
        canvas.fill(canvas.box(1010, y, 320, 1), "#3a468c")
    return canvas.picture()


def ring() -> Image.Image:
    canvas = Canvas(256, 256, (128, 128))
    canvas.fill(abs(canvas.disc(0, 0, 122)) - 3.0, "white")
    return canvas.picture().convert("LA")


if __name__ == "__main__":
    save(sky(), "planets/sky.jpg")
    save(sheet([mercury(), venus(), earth(), mars(), jupiter(), saturn(), uranus(), neptune()], 1),
         "planets/planets.png")
    save(card(), "planets/card.png")
    save(ring(), "planets/ring.png")
    save(glow(24), "planets/star.png")
