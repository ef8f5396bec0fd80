"""Making SD images, and editing them as a laptop would."""

import os
import shutil
import subprocess

from stage import ROOT

STATE_BYTES = 4 << 20  # of the second partition, which ends the image


def make_image(folder, scene="", *settings):
    """`make image`, with its result in this folder. Returns the image and how make ended."""
    subprocess.run([ROOT / "scripts/install-packages", "image", "vm-pi"], check=True)
    result = subprocess.run(["make", "-C", ROOT, "image", f"BUILD={folder}", f"SCENE={scene}",
                             *settings], capture_output=True, text=True)
    return folder / "kmsprite-rpi.img", result


def good_image(folder, scene="", *settings):
    image, result = make_image(folder, scene, *settings)
    assert result.returncode == 0, result.stderr
    return image


def edited(image, folder, name, contents):
    """A copy of the image with other contents in one file of its scene, or None for no file."""
    copy = shutil.copy(image, folder)
    subprocess.run(["mdel", "-i", f"{copy}@@1M", f"::scene/{name}"], check=True)
    if contents is not None:
        subprocess.run(["mcopy", "-i", f"{copy}@@1M", "-", f"::scene/{name}"], input=contents,
                       check=True)
    return copy


def damage_state_partition(image):
    """Overwrites all but its first 2 KiB, so the superblock still gives its label."""
    with open(image, "r+b") as card:
        card.seek(2048 - STATE_BYTES, os.SEEK_END)
        card.write(b"\xa5" * (STATE_BYTES - 2048))


def remove_state_partition(image):
    subprocess.run(["/sbin/sfdisk", "--quiet", "--delete", image, "2"], check=True)
