"""Usage: wall_figure.py PROGRAM OUTPUT

Renders each screen of the cookbook's wall with its own --viewport, and puts them in their frames.
"""

import io
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

PAGE = Path(__file__).resolve().parents[2] / "docs/cookbook/wall.md"
SHRINK = 6
FRAME, FRAME_COLOUR = 8, "#050505"


def render_screen(program: str, scene: Path, viewport: str) -> Image.Image:
    width, height = (int(length) // SHRINK for length in re.split("[,x]", viewport)[2:])
    stream = subprocess.check_output(
        [program, "render", str(scene), "--viewport", viewport, f"--size={width}x{height}",
         "--zone=UTC", "--now=2030-01-07 09:41:00", "--start=4s", "-o", "-"])
    return Image.open(io.BytesIO(stream))


def main(program: str, output: str) -> None:
    page = PAGE.read_text()
    text = re.findall(r"```ini\n(.*?)```", page, re.S)[0]
    width, height = map(int, re.findall(r"size = (\d+)x(\d+)", text)[0])
    wall = Image.new("RGB", (width // SHRINK + 2 * FRAME, height // SHRINK + 2 * FRAME),
                     FRAME_COLOUR)
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder) / "wall.ini"
        scene.write_text(text)
        for viewport in re.findall(r"^kmsprite wall.ini .*--viewport (\S+)", page, re.M):
            x, y = (FRAME + int(at) // SHRINK for at in viewport.split(",")[:2])
            wall.paste(render_screen(program, scene, viewport), (x, y))
    wall.save(output, optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
