"""The cross builds, under qemu-user. The host's program, on plain C, is the reference."""

import functools
import json
import os
import platform
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("KMSPRITE", ROOT / "build/kmsprite")).resolve()
SCENES = ROOT / "assets/scenes"

# A Raspberry Pi 3 and a Raspberry Pi 2.
EMULATORS = {"arm64": ("qemu-aarch64", "cortex-a53"), "armhf": ("qemu-arm", "cortex-a7")}
UNITS = ["kernels", "integer", "motion", "reel"]

SMALL = ("--size", "322x182")
SHOWS = {
    "demo": (*SMALL, "--sprites", "40"),
    "demo after 900 days": (*SMALL, "--sprites", "40", "--start", "900d"),
    **{f"demo turned by {angle}": (*SMALL, "--rotate", angle) for angle in ("90", "180", "270")},
    **{path.stem: (path, *SMALL, "--start", "3s") for path in sorted(SCENES.glob("*.ini"))},
    "speeds after 900 days": (SCENES / "speeds.ini", *SMALL, "--start", "900d"),
}

TINTED_SCENE = f"""
[scene]
size = 150x90
background = #203040
{{keys}}
[image ball]
file = {ROOT}/assets/builtin/ball.png
[sprite plain]
image = ball
position = 11, 7
[sprite tinted]
image = ball
position = 37, 22
tint = #ff8040
opacity = 60%
"""


def output(*command, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "KMSPRITE_CPU"}
    result = subprocess.run(command, env={**inherited, **environment}, capture_output=True,
                            timeout=500)
    assert result.returncode == 0, (result.stdout[-4000:] + result.stderr).decode(errors="replace")
    return result.stdout


@functools.cache
def build(architecture):
    if platform.machine() != "x86_64" and not os.environ.get("CI"):
        pytest.skip("the cross builds need an x86-64 host")
    units = [f"build/{architecture}/tests/test_{unit}" for unit in UNITS]
    output(ROOT / "scripts/cross", architecture, "WERROR=1", "all", *units)
    return ROOT / "build" / architecture


def emulated(architecture, program="kmsprite", processor=None):
    folder = build(architecture)
    emulator, usual = EMULATORS[architecture]
    return emulator, "-cpu", processor or usual, "-L", folder / "sysroot", folder / program


def frames(program, arguments, **environment):
    return output(*program, "render", *arguments, "--frames", "3", "--refresh", "5", "-o", "-",
                  **environment)


@functools.cache
def reference(arguments):
    return frames([PROGRAM], arguments, KMSPRITE_CPU="c")


def assert_same_frames(program, arguments):
    got, expected = frames(program, arguments), reference(arguments)
    assert expected.startswith(b"P6\n")
    same = got == expected  # apart, so that pytest does not explain megabytes
    assert same, f"{sum(a != b for a, b in zip(got, expected))} bytes differ"


def tier(program):
    report = output(*program, "render", *SMALL, "-o", os.devnull, "--report", "-")
    return json.loads(report)["cpu"]


@pytest.fixture(scope="module", params=EMULATORS)
def architecture(request):
    build(request.param)
    return request.param


@pytest.mark.parametrize("unit", UNITS)
def test_a_unit_test_passes(architecture, unit):
    results = output(*emulated(architecture, f"tests/test_{unit}"), CMOCKA_MESSAGE_OUTPUT="TAP")
    assert b"\nok 1 " in results and b"# SKIP" not in results


def test_the_report_says_neon(architecture):
    assert tier(emulated(architecture)) == "neon"


@pytest.mark.parametrize("show", SHOWS)
def test_frames_are_the_hosts_bit_for_bit(architecture, show):
    assert_same_frames(emulated(architecture), SHOWS[show])


@pytest.mark.parametrize("keys, screen", [
    ("fit = contain", "333x217"),
    ("fit = stretch", "77x41"),
    ("fit = cover\nfilter = nearest", "301x257"),
    ("fit = integer", "480x270"),
])
def test_a_tinted_scene_is_fitted_as_on_the_host(architecture, tmp_path, keys, screen):
    scene = tmp_path / "scene.ini"
    scene.write_text(TINTED_SCENE.format(keys=keys))
    assert_same_frames(emulated(architecture), (scene, "--size", screen))


def test_a_32_bit_processor_without_neon_draws_the_same_in_plain_c():
    program = emulated("armhf", processor="cortex-r5f")
    assert tier(program) == "c"
    assert_same_frames(program, SHOWS["explosions"])
