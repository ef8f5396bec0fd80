"""kmsprite-preview still takes the release's flags."""

import subprocess

import pytest

from compat import PROGRAM


@pytest.mark.parametrize("arguments", [
    "--sprites 5", "--seed 7", "--hud time", "--threads 2", "--rotate 90", "--report -",
    "--max-memory 200M", "--size 800x480", "-V", "--help", "-h",
])
def test_the_preview_takes_a_flag(arguments):
    # The program reads the whole command line before it prints the version.
    command = [PROGRAM.with_name("kmsprite-preview"), *arguments.split(), "--version"]
    assert b"kmsprite-preview" in subprocess.check_output(command, timeout=60)
