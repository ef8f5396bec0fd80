"""The bounce scene: the demo's ball as a colour-keyed BMP."""

from PIL import Image

from ball import ball
from paint import Canvas, save

SIDE = 56
OUTLINE = 2


def keyed_ball() -> Image.Image:
    """A key is all or nothing, so the soft edge lies on a dark outline and never on the key."""
    canvas = Canvas(SIDE, SIDE, (SIDE / 2, SIDE / 2))
    canvas.wash("magenta")
    canvas.wash("#0b1430", (canvas.disc(0, 0, SIDE / 2) < 0) * 1.0)
    picture = canvas.picture()
    picture.alpha_composite(ball(SIDE - 2 * OUTLINE), (OUTLINE, OUTLINE))
    return picture.convert("RGB")


if __name__ == "__main__":
    save(keyed_ball(), "bounce/ball.bmp")
