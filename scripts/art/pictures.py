"""The art for the figures of docs/pictures.md: a landscape, and a sun in three animated formats."""

from PIL import Image

from paint import SCENES, Canvas, ramp

FIGURES = SCENES.parents[1] / "docs/figures"


def landscape() -> Image.Image:
    canvas = Canvas(240, 120)
    canvas.wash(ramp(canvas.y / 120, "#3f7fd0", "#ffd9a8"))
    canvas.fill(canvas.disc(120, 46, 22), "#ffc93d")
    canvas.fill(canvas.oval(50, 130, 110, 56), "#5cab63")
    canvas.fill(canvas.oval(200, 136, 120, 54), "#3d8b57")
    for x, y in (24, 80), (216, 86):
        canvas.fill(canvas.polygon((x, y - 36), (x + 13, y), (x - 13, y)), "#1f5c3d")
    return canvas.picture()


def sun(degrees: float) -> Image.Image:
    canvas = Canvas(96, 96, (48, 48))
    canvas.fill(canvas.disc(0, 0, 32), "#ff9d2b", 0.8, blur=28)
    for ray in range(0, 360, 45):
        canvas.fill(canvas.at(0, 0, ray + degrees).line((25, 0), (38, 0), 2.5), "#ffe08a")
    canvas.fill(canvas.disc(0, 0, 18), "#ffc93d")
    return canvas.picture()


def with_hard_edge(picture: Image.Image) -> Image.Image:
    """A GIF's pixel is either clear or opaque."""
    result = picture.copy()
    result.putalpha(picture.getchannel("A").point(lambda alpha: 255 * (alpha > 127)))
    return result


def main() -> None:
    FIGURES.mkdir(exist_ok=True)
    landscape().convert("RGB").save(FIGURES / "landscape.webp", quality=90)
    frames = [sun(degrees) for degrees in (0, 15, 30)]
    for name in "sun.gif", "sun.png", "sun.webp":
        first, *rest = map(with_hard_edge, frames) if name == "sun.gif" else frames
        first.save(FIGURES / name, save_all=True, append_images=rest, duration=100, loop=0,
                   disposal=2 if name == "sun.gif" else 0)


if __name__ == "__main__":
    main()
