"""make install and make uninstall, from a fresh clone."""

import os
import re
import shutil
import subprocess

import pytest
from PIL import Image

from checkout import JOBS, ROOT, VERSION, attempt, clone, files_under, play_each_scene, run

SCENES = files_under(ROOT / "assets/scenes")
EVERYTHING = {
    "bin/kmsprite",
    "bin/kmsprite-media",
    "bin/kmsprite-mqtt",
    "share/man/man1/kmsprite-mqtt.1",
    "share/man/man1/kmsprite-media.1",
    "share/doc/kmsprite/LICENSE",
    "include/kmsprite.h",
    "lib/libkmsprite.a",
    "lib/libkmsprite.so",
    "lib/libkmsprite.so.0",
    "lib/pkgconfig/kmsprite.pc",
    "share/kmsprite/example/ball.png",
    "share/kmsprite/example/catch.c",
    "bin/kmsprite-preview",
    "share/man/man1/kmsprite-preview.1",
    "share/man/man1/kmsprite.1",
    "share/man/man5/kmsprite-scene.5",
    "share/bash-completion/completions/kmsprite",
    "share/zsh/site-functions/_kmsprite",
    "share/fish/vendor_completions.d/kmsprite.fish",
    *(f"share/kmsprite/scenes/{name}" for name in SCENES),
}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return clone(tmp_path_factory.mktemp("clone"))


@pytest.fixture
def make(checkout):
    return lambda *words, **variables: run("make", JOBS, "CFLAGS=-O0", *words, cwd=checkout,
                                           **variables)


@pytest.mark.parametrize("stage", ["stage", "two  spaces", "it's, \"odd\" & 100% (ü)"])
def test_everything_goes_under_destdir_and_goes_again(make, tmp_path, stage):
    make("install", f"DESTDIR={tmp_path / stage}")
    assert files_under(tmp_path) == {f"{stage}/usr/local/{name}" for name in EVERYTHING}
    make("uninstall", f"DESTDIR={tmp_path / stage}")
    assert files_under(tmp_path) == set()
    assert list(tmp_path.rglob("*kmsprite*")) == []


def test_installing_leaves_the_checkout_clean(make, checkout, tmp_path):
    make("install", f"DESTDIR={tmp_path}")
    assert run("git", "status", "--porcelain", "--ignored", cwd=checkout) == "!! build/\n"


def test_a_prefix_may_start_with_a_tilde_that_the_shell_left(make, tmp_path):
    make("install", "PREFIX=~/my tools", HOME=str(tmp_path))
    assert files_under(tmp_path / "my tools") == EVERYTHING


def test_everyone_may_read_what_a_strict_umask_installs(make, tmp_path):
    usual = os.umask(0o077)
    try:
        make("install", f"PREFIX={tmp_path}")
    finally:
        os.umask(usual)
    for path in tmp_path.rglob("*"):
        runs = path.is_dir() or path.parent.name == "bin"
        assert path.stat().st_mode & 0o777 == (0o755 if runs else 0o644), path


def test_uninstalling_spares_the_users_files_and_may_be_repeated(make, tmp_path):
    make("install", f"PREFIX={tmp_path}")
    (tmp_path / "share/kmsprite/scenes/mine.ini").write_text("[scene]\n")
    for _ in range(2):
        make("uninstall", f"PREFIX={tmp_path}")
        assert files_under(tmp_path) == {"share/kmsprite/scenes/mine.ini"}


def test_firmware_takes_the_program_and_scenes_without_scdoc(make, checkout, tmp_path):
    shutil.rmtree(checkout / "build/man", ignore_errors=True)
    make("install-program", "install-scenes", f"DESTDIR={tmp_path}", "PREFIX=/usr", "SCDOC=false")
    assert files_under(tmp_path / "usr") == {
        "bin/kmsprite", *(f"share/kmsprite/scenes/{name}" for name in SCENES)}


@pytest.mark.parametrize("switch, program, library", [("PREVIEW", "kmsprite-preview", "libSDL"),
                                                      ("MEDIA", "kmsprite-media", "libav")])
def test_a_program_may_be_left_out_and_nothing_else_links_its_libraries(make, tmp_path, switch,
                                                                        program, library):
    make("install", f"PREFIX={tmp_path}", f"{switch}=no")
    assert files_under(tmp_path) == {name for name in EVERYTHING if program not in name}
    assert library not in run("ldd", tmp_path / "bin/kmsprite", tmp_path / "lib/libkmsprite.so")


def test_the_libraries_export_just_the_header_and_cannot_print_or_exit(make, tmp_path):
    make("install-library", f"PREFIX={tmp_path}")
    declared = set(re.findall(r"^(?!typedef)\w.*\b(kmsprite_\w+)\(",
                              (tmp_path / "include/kmsprite.h").read_text(), re.M))
    for library, options in ("libkmsprite.so", ["--dynamic"]), ("libkmsprite.a", []):
        symbols = ["nm", "--format=just-symbols", "--without-symbol-versions", "--extern-only",
                   *options, tmp_path / "lib" / library]
        assert set(run(*symbols, "--defined-only").split()) == declared
        assert not set(run(*symbols, "--undefined-only").split()) & {
            "stdout", "stderr", "printf", "puts", "perror", "exit", "_exit", "abort", "signal",
            "sigaction", "setlocale"}


@pytest.mark.parametrize("compiler", [["cc", "-std=c99", "-xc"], ["c++", "-xc++"]])
def test_a_program_builds_with_the_flags_of_pkg_config(make, tmp_path, compiler):
    prefix = tmp_path / "Zoë's prefix"
    make("install-library", f"PREFIX={prefix}")
    (tmp_path / "user.c").write_text(
        "#include <kmsprite.h>\n"
        "int main(void) { return kmsprite_open_memory(kmsprite_create(), 8, 8); }\n")
    variables = {**os.environ, "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "kmsprite"], env=variables)
    run("sh", "-c", " ".join([*compiler, "-Wall -Wpedantic -Werror user.c "]).encode() + flags,
        cwd=tmp_path)
    run(tmp_path / "a.out", LD_LIBRARY_PATH=str(prefix / "lib"))


def test_missing_libraries_are_named_before_anything_is_installed(checkout, tmp_path):
    result = attempt("make", "install", f"DESTDIR={tmp_path}", cwd=checkout,
                     PKG_CONFIG_LIBDIR=str(tmp_path), PKG_CONFIG_PATH="")
    assert result.returncode != 0
    assert "scripts/install-packages build" in result.stderr and "libdrm-dev" in result.stderr
    assert files_under(tmp_path) == set()


def test_the_program_and_its_scenes_outlive_the_checkout(make, checkout, tmp_path):
    prefix = tmp_path / "my prefix"
    make("install", f"PREFIX={prefix}")
    program, picture = prefix / "bin/kmsprite", tmp_path / "demo.png"
    moved = checkout.rename(checkout.with_name("gone"))
    try:
        assert run(program, "--version", cwd="/") == f"kmsprite {VERSION}\n"
        run(program, "render", "--size", "320x200", "-o", picture, cwd="/")
        scenes = sorted(prefix.glob("share/kmsprite/scenes/**/*.ini"))
        assert run(program, "check", *scenes, cwd="/").count(": ok") == len(scenes) > 0
        play_each_scene(prefix, tmp_path)
    finally:
        moved.rename(checkout)
    assert len(set(Image.open(picture).getdata())) > 100
    assert "tear-free" in run("man", "kmsprite", MANPATH=str(prefix / "share/man"))
