"""Usage: showreel.py KMSPRITE OUTPUT.webp

Renders the README's animation from the shipped scenes.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

SCENES = Path(__file__).resolve().parents[2] / "assets/scenes"
SIZE = 576, 324
FRAMES_PER_SECOND = 20


def clip(program: str, scene: str, start: float, end: float, *actions: str) -> list[Image.Image]:
    """The frames between two times, in seconds. Each action is the value of a `--do`."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([program, "render", scene, f"--size={SIZE[0]}x{SIZE[1]}",
                        f"--start={start}s", f"--refresh={FRAMES_PER_SECOND}",
                        f"--frames={round((end - start) * FRAMES_PER_SECOND)}",
                        *(f"--do={action}" for action in actions), "-o", f"{folder}/%04d.ppm"],
                       cwd=SCENES, check=True)
        return [Image.open(path).copy() for path in sorted(Path(folder).iterdir())]


def main(program: str, output: str) -> None:
    program = str(Path(program).resolve())
    # The flash is hidden because WebP leaves blocks around a faint glow that fades.
    first, *rest = (
        clip(program, "arcade.ini", 0.85, 3.8, "2.2s scene arcade/demo.ini", "2.85s add bolts",
             "2.85s hide flash")
        + clip(program, "planets.ini", 4, 7.2, "5s start about-saturn"))
    first.save(output, save_all=True, append_images=rest, duration=1000 // FRAMES_PER_SECOND,
               loop=0, quality=62, method=6, minimize_size=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
