"""Other people's build systems: their flags, their C library, and the Buildroot recipe."""

import os
import re
import subprocess
from pathlib import Path

import pytest

import samples

ROOT = Path(__file__).resolve().parents[2]
TOOLS = {"CC": "their-cc --sysroot=/their", "AR": "their-ar", "CPPFLAGS": "-DTHEIR_CPP",
         "CFLAGS": "-Otheir", "LDFLAGS": "-Wl,--their"}

# As much of Buildroot as a generic package meets.
BUILDROOT = """
BR2_EXTERNAL_KMSPRITE_PATH = {root}/board/buildroot
TARGET_CONFIGURE_OPTS = CC=gcc AR=ar PKG_CONFIG=pkg-config CPPFLAGS="-D_FILE_OFFSET_BITS=64" \
    CFLAGS="-D_FILE_OFFSET_BITS=64 -O0" LDFLAGS=""
TARGET_DIR = $(CURDIR)/target
include $(BR2_EXTERNAL_KMSPRITE_PATH)/external.mk
source/installed:
\trsync -a --exclude=.git $(KMSPRITE_OVERRIDE_SRCDIR_RSYNC_EXCLUSIONS) $(KMSPRITE_SITE)/ $(@D)
\t$(KMSPRITE_BUILD_CMDS)
\t$(KMSPRITE_INSTALL_TARGET_CMDS)
source/plan:
\t@echo $(KMSPRITE_DEPENDENCIES)
\t@$(KMSPRITE_BUILD_CMDS) --dry-run
"""


def run(*command, check=True, cwd=ROOT, **environment):
    kept = {name: value for name, value in os.environ.items()
            if name == "PATH" or name.startswith("CCACHE_")}
    result = subprocess.run(command, cwd=cwd, env={**kept, **environment}, capture_output=True,
                            text=True)
    assert not check or result.returncode == 0, result.stderr[-4000:]
    return result


@pytest.fixture(scope="module", autouse=True)
def tools():
    subprocess.run([ROOT / "scripts/install-packages", "toolchains"], check=True)


@pytest.mark.parametrize("way", ["arguments", "environment"])  # Buildroot's, and Yocto's
def test_the_callers_tools_and_flags_reach_every_command(tmp_path, way):
    theirs = {**TOOLS, "PKG_CONFIG": "echo -lfrom-their-pkg-config"}
    command = ["make", "--dry-run", f"BUILD={tmp_path}", "all", "static"]
    if way == "arguments":
        result = run(*command, *(f"{name}={value}" for name, value in theirs.items()))
    else:
        result = run(*command, **theirs)
    lines = result.stdout.replace("\\\n", "").splitlines()
    compiles = [line for line in lines if " -c " in line]
    links = [line for line in lines if f" -o {tmp_path}/kmsprite" in line]
    assert len(compiles) > 100 and len(links) == 3  # the player, the static one and the decoder
    for line in compiles + links:
        assert line.startswith(TOOLS["CC"]) and "-lfrom-their-pkg-config" in line
        assert "-Otheir" in line and "-O2" not in line and "-Werror" not in line
        assert "-std=c11" in line and "/usr/" not in line
        assert TOOLS["LDFLAGS" if line in links else "CPPFLAGS"] in line
    assert any(line.startswith("their-ar ") for line in lines)


def test_a_lacking_library_is_named_before_anything_is_compiled(tmp_path):
    result = run("make", "-j2", f"BUILD={tmp_path}", check=False, PKG_CONFIG_LIBDIR=str(tmp_path))
    assert result.returncode != 0 and not list(tmp_path.iterdir())
    assert "libevdev" in result.stderr and "scripts/install-packages build" in result.stderr


def test_the_sources_use_nothing_that_musl_lacks(tmp_path):
    """The other libraries' headers are the host's, without those of its C library."""
    glibc = set(run("dpkg-query", "-L", "libc6-dev").stdout.split())
    triplet = run("gcc", "-dumpmachine").stdout.strip()
    for header in [*Path("/usr/include").iterdir(), *Path("/usr/include", triplet).iterdir()]:
        if str(header) not in glibc and not (tmp_path / header.name).exists():
            (tmp_path / header.name).symlink_to(header)
    run("make", f"BUILD={tmp_path}/build", "CC=musl-gcc", "WERROR=1", "CFLAGS=-O0",
        f"CPPFLAGS=-idirafter {tmp_path}", f"{tmp_path}/build/obj/core.a",
        *(f"{tmp_path}/build/obj/src/cli/{path.stem}.o" for path in ROOT.glob("src/cli/*.c")))


@pytest.fixture(scope="module")
def buildroot(tmp_path_factory):
    """Built with none of the optional packages enabled."""
    folder = tmp_path_factory.mktemp("buildroot")
    (folder / "Makefile").write_text(BUILDROOT.format(root=ROOT))
    run("make", cwd=folder)
    (folder / "source").rename(folder / "moved")  # so that the program cannot lean on it
    return folder


def test_the_buildroot_recipe_builds_and_installs_a_working_program(buildroot):
    usr = buildroot / "target/usr"
    run(usr / "bin/kmsprite", "check", next(usr.rglob("lobby.ini")))


@pytest.mark.parametrize("sample, library, name", [
    (samples.webp, "libwebp", "libwebp"),
    (samples.profile, "liblcms2", "Little CMS"),
    (samples.family, "libfontconfig", "fontconfig"),
    (samples.qr, "libqrcodegen", "libqrcodegen"),
])
def test_a_build_without_a_part_names_it_when_a_scene_needs_it(buildroot, tmp_path, sample,
                                                               library, name):
    program = buildroot / "target/usr/bin/kmsprite"
    assert library not in run("readelf", "--dynamic", program).stdout
    result = run(program, "check", samples.write(sample, tmp_path), check=False)
    assert f"built without {name}" in result.stderr


def test_a_build_without_alsa_says_so(buildroot):
    program = buildroot / "target/usr/bin/kmsprite"
    assert "libasound" not in run("readelf", "--dynamic", program).stdout
    assert "built without alsa-lib" in run(program, "probe").stdout


@pytest.mark.parametrize("part, feature", [
    ("", None), ("WEBP", "WEBP"), ("LCMS2", "LCMS"), ("FONTCONFIG", "FONTCONFIG"),
    ("ALSA_LIB", "SOUND"), ("FFMPEG", "VIDEO")])
def test_enabling_a_package_in_buildroot_compiles_everything_again_with_it(buildroot, tmp_path,
                                                                           part, feature):
    (tmp_path / "source").symlink_to(buildroot / "moved")
    plan = run("make", "-f", buildroot / "Makefile", "source/plan", f"BR2_PACKAGE_{part}=y",
               cwd=tmp_path).stdout.splitlines()
    compiles = [line for line in plan if " -c " in line]
    if part:
        assert part.lower().replace("_", "-") in plan[0].split() and len(compiles) > 100
        assert all(re.findall(r"-DHAVE_(\w+)", line) == [feature] for line in compiles)
        assert any("-lavcodec" in line for line in plan) == (part == "FFMPEG")
    else:
        assert compiles == []
