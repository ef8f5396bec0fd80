"""Reads the QR code in a frame with zbar."""

import subprocess

from PIL import Image


def decode(studio, frame):
    studio.save("seen.png", Image.fromarray(frame))
    return subprocess.run(["zbarimg", "--quiet", "--raw", "--nodbus", "-Sdisable", "-Sqr.enable",
                           "seen.png"], cwd=studio.folder, capture_output=True,
                          check=True).stdout.decode().removesuffix("\n")
