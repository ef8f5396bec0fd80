"""Programs written against the released kmsprite.h work with today's shared library."""

import re
import subprocess

from compat import HERE, build_with_library

USER = HERE / "library_user.c"


def test_the_program_calls_every_released_function():
    header = (HERE / "release/kmsprite.h").read_text()
    functions = set(re.findall(r"\bkmsprite_\w+(?<!_fn)\(", header))
    assert len(functions) == 22
    assert {name for name in functions if name not in USER.read_text()} == set()


def test_a_program_built_against_the_released_header_gives_the_same_results(assert_as_released):
    build_with_library(USER, "release", "program")
    result = subprocess.run(["./program"], capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr) == (0, "")
    assert_as_released(result.stdout.splitlines())


def test_the_same_source_and_the_released_example_build_against_todays_header():
    for source in (USER, "release/catch.c"):
        build_with_library(source, HERE.parents[1] / "src", "program")
