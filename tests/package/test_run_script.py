"""Where scripts/run sends its arguments when no display is free."""

import shutil

import pytest

from checkout import PROGRAM, ROOT, run

# The real program, except that `probe` always finds the display taken.
PROGRAM_WITHOUT_DISPLAY = f"""
if [ "$1" = probe ]; then echo '{{"obstacle": "taken"}}'; else exec "{PROGRAM}" "$@"; fi
"""


@pytest.fixture
def run_script(tmp_path):
    """Runs a copy of the script, in a checkout that has nothing to install or build."""
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "build").mkdir()
    (tmp_path / "Makefile").write_text("all preview:\n")
    (tmp_path / "scene.ini").write_text("[scene]\nbackground = red\nsize = 32x16\n")
    (tmp_path / "options.txt").write_text("rotate = 90\n")
    for name, body in {"scripts/install-packages": "", "build/kmsprite": PROGRAM_WITHOUT_DISPLAY,
                       "build/kmsprite-preview": 'echo preview "$@"'}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    return lambda line, display="": run("scripts/run", *line.split(), cwd=tmp_path,
                                        DISPLAY=display, WAYLAND_DISPLAY="")


def test_render_gets_only_the_options_that_it_takes(run_script):
    output = run_script("run --kiosk --mode 640x480 --rotate 90 --duration=1s scene.ini "
                        "--report r.json --error-screen --touch swap-xy")
    assert "Rendered 300 frames of 16x32" in output


def test_a_desktop_gets_the_preview(run_script):
    line = "scene.ini --sprites 3 --report=r.json"
    assert run_script(line, display="unused") == f"preview {line}\n"


@pytest.mark.parametrize("option, size", [("--options options.txt", "16x32"), ("--kiosk", "32x16")])
def test_an_option_that_the_preview_lacks_renders_on_a_desktop_too(run_script, option, size):
    assert f"Rendered 300 frames of {size}" in run_script(f"scene.ini {option}", display="unused")


def test_another_command_goes_to_the_program(run_script):
    assert run_script("check scene.ini").startswith("scene.ini: ok")
