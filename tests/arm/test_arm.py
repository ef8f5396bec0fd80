"""The cross builds, under qemu-user. The host's program, on plain C, is the reference."""

import base64
import functools
import json
import os
import platform
import subprocess
from pathlib import Path

import pytest

import samples

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("KMSPRITE", ROOT / "build/kmsprite")).resolve()
SCENES = ROOT / "assets/scenes"

# A Raspberry Pi 3 and a Raspberry Pi 2.
EMULATORS = {"arm64": ("qemu-aarch64", "cortex-a53"), "armhf": ("qemu-arm", "cortex-a7")}
UNITS = ["kernels", "sample_kernels", "video_kernels", "render_packed",
         "integer", "motion", "frame_set"]

SMALL = ("--size", "322x182")
SHOWS = {
    "demo": (*SMALL, "--sprites", "40"),
    "demo after 900 days": (*SMALL, "--sprites", "40", "--start", "900d"),
    **{f"demo turned by {angle}": (*SMALL, "--rotate", angle) for angle in ("90", "180", "270")},
    **{path.stem: (path, *SMALL, "--start", "3s") for path in sorted(SCENES.glob("*.ini"))},
    **{path.parent.name: (path, *SMALL, "--start", "3s", "--zone", "UTC",
                          "--now", "2030-01-07 09:41")
       for path in sorted(SCENES.glob("*/scene.ini"))
       if path.parent.name != "video"},  # These builds have no kmsprite-media.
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
    output(ROOT / "scripts/cross", architecture, "WERROR=1", "all", "static", *units)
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


def standing_alone(architecture):
    """With no sysroot, so a library that it needed would not be found."""
    return EMULATORS[architecture][0], build(architecture) / "kmsprite-static"


def test_the_static_program_is_small_enough_for_an_initramfs(architecture):
    assert standing_alone(architecture)[-1].stat().st_size <= 4_000_000


@pytest.mark.parametrize("show", ["lobby", "march", "flipbook"])
def test_the_static_program_draws_the_same(architecture, show):
    assert_same_frames(standing_alone(architecture), (*SHOWS[show], "--threads", "2"))


@pytest.mark.parametrize("font", ["truetype/dejavu/DejaVuSans.ttf",
                                  "opentype/cantarell/Cantarell-Regular.otf"])
def test_the_static_program_draws_hinted_and_plain_letters_the_same(architecture, tmp_path, font):
    scene = tmp_path / "scene.ini"
    scene.write_text("".join(f"[text at{size}]\nfont = /usr/share/fonts/{font}\ntext = Café\n"
                             f"font-size = {size}\nposition = 0, {size}\n" for size in (14, 60)))
    # FreeType itself rounds some edges otherwise with 32 bits, so the host is no reference here.
    alone, linked = standing_alone(architecture), emulated(architecture)
    assert len({frames(program, (scene, *SMALL)) for program in (alone, linked)}) == 1


@pytest.fixture(scope="module")
def few_fonts(tmp_path_factory):
    """With a cache of their own, since reading all of the host's is slow in an emulator."""
    folder = tmp_path_factory.mktemp("fonts")
    for font in map(Path("/usr/share/fonts/truetype").joinpath, samples.FONTS):
        (folder / font.name).symlink_to(font)
    config = tmp_path_factory.mktemp("config") / "fonts.conf"
    config.write_text(f"<fontconfig><dir>{folder}</dir><cachedir>{config.parent}</cachedir>"
                      "<include>/etc/fonts/conf.d/60-latin.conf</include></fontconfig>")
    return config


@pytest.mark.parametrize("program", [emulated, standing_alone])
@pytest.mark.parametrize("sample", [samples.text, samples.webp, samples.apng, samples.jpeg,
                                    samples.profile, samples.zstd_map, samples.qr])
def test_text_and_every_kind_of_file_look_as_on_the_host(architecture, few_fonts, monkeypatch,
                                                         tmp_path, program, sample):
    monkeypatch.setenv("FONTCONFIG_FILE", str(few_fonts))
    assert_same_frames(program(architecture), (samples.write(sample, tmp_path), *SMALL))


def test_the_static_program_gives_the_systems_reason_for_a_failure(architecture, tmp_path):
    command = [*standing_alone(architecture), "render", "-o", tmp_path / "absent/frame.png"]
    assert b"No such file or directory" in subprocess.run(command, capture_output=True).stderr


def test_the_static_program_reads_a_locale(architecture, monkeypatch, tmp_path):
    source = b'LC_TIME\nday "Sonntag";"b";"c";"d";"e";"f";"g"\nEND LC_TIME\n'
    subprocess.run(["localedef", "--quiet", "-c", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"],
                   input=source, check=False)
    monkeypatch.setenv("LOCPATH", os.fspath(tmp_path))
    scene = tmp_path / "scene.ini"
    scene.write_text("[clock c]\nformat = %A\nlocale = de_DE\n")
    assert_same_frames(standing_alone(architecture), (scene, *SMALL, "--now", "2026-03-29 12:00"))


@pytest.mark.parametrize("version", [5, 6, 7])
def test_the_static_program_refuses_a_draft_format_of_zstd(architecture, tmp_path, version):
    scene = samples.write(samples.zstd_map, tmp_path)
    frame = bytes([0x20 + version, 0xb5, 0x2f, 0xfd]) + bytes(20)
    (tmp_path / "map.tmx").write_text(samples.MAP.format(base64.b64encode(frame).decode()))
    result = subprocess.run([*standing_alone(architecture), "check", scene], capture_output=True)
    assert result.returncode == 2 and b"is damaged" in result.stderr


def test_a_32_bit_processor_without_neon_draws_the_same_in_plain_c():
    program = emulated("armhf", processor="cortex-r5f")
    assert tier(program) == "c"
    assert_same_frames(program, SHOWS["explosions"])
