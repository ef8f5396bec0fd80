"""The arm64 packages as installed by scripts/test-pi5, which also runs this."""

import os
import re
from pathlib import Path

import pytest

from test_arm import PROGRAM, SCENES, output

TREE = Path(os.environ["KMSPRITE_ARM64_TREE"])
PAGE_BYTES = 16384
PI_5 = {"QEMU_CPU": "cortex-a76", "QEMU_PAGESIZE": str(PAGE_BYTES), "QEMU_LD_PREFIX": str(TREE)}
PLAYER = TREE / "usr/bin/kmsprite"


def test_dpkg_has_installed_both_packages_and_made_the_user():
    status = output("chroot", TREE, "dpkg-query", "--show", "--showformat=${Status}\n",
                    "kmsprite", "kmsprite-media")
    assert status == b"install ok installed\n" * 2
    assert re.search("^video:.*kmsprite", (TREE / "etc/group").read_text(), re.M)


def test_the_emulator_gives_the_player_pages_of_16_kib():
    vector = output(PLAYER, "--version", QEMU_SET_ENV="LD_SHOW_AUXV=1", **PI_5)
    assert int(re.search(rb"AT_PAGESZ: +(\d+)", vector)[1]) == PAGE_BYTES


@pytest.mark.parametrize("package, file", [
    ("kmsprite", "usr/bin/kmsprite"),
    ("kmsprite-media", "usr/bin/kmsprite-media"),
    ("libkmsprite0", "usr/lib/aarch64-linux-gnu/libkmsprite.so.0"),
])
def test_each_segment_can_be_mapped_in_such_pages(tmp_path, package, file):
    [path] = TREE.parents[1].glob(f"{package}_*.deb")
    output("dpkg-deb", "--extract", path, tmp_path)
    headers = output("readelf", "--segments", "--wide", tmp_path / file)
    alignments = re.findall(rb"LOAD .* (0x\w+)$", headers, re.M)
    assert alignments and all(int(alignment, 16) % PAGE_BYTES == 0 for alignment in alignments)


@pytest.mark.parametrize("scene", sorted(
    str(path.relative_to(SCENES))
    for path in [*SCENES.glob("*.ini"), *SCENES.glob("*/scene.ini")]))
def test_a_shipped_scene_has_the_frames_of_the_host(scene):
    arguments = ("render", TREE / "usr/share/kmsprite/scenes" / scene, "--size", "322x182",
                 "--start", "3s", "--frames", "5", "--zone", "UTC", "--now", "2030-01-07 09:41",
                 "-o", "-")
    assert output(PLAYER, *arguments, **PI_5) == output(PROGRAM, *arguments)
