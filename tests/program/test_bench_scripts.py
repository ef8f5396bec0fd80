"""What scripts/bench and scripts/bench-docs make of the output of other programs."""

from xml.etree import ElementTree

import pytest

from bench.checks import BenchError, check_probes
from bench.count import program_output
from bench.docs import PAGE, PARTS, chart_of, ratios_of, split_page, with_tables
from bench.loops import functions_of, inner_loops
from studio import ROOT

# Instructions for each pixel, as counted for armhf.
WITH_NEON = {"known loop": 2.008, "SDL2 fill": 0.258, "SDL2 blend": 3.763, "SDL2 stretch": 19.077,
             "pixman fill": 0.387, "pixman blend": 3.890, "pixman stretch": 13.864}
WITHOUT_NEON = {"SDL2 fill": 2.0, "SDL2 blend": 23.0, "SDL2 stretch": 79.0,
                "pixman fill": 3.011, "pixman blend": 36.041, "pixman stretch": 87.411}

TABLES = """\
### Sprites

Milliseconds a frame.

| Scene | Sprites | pixman | kmsprite | Ratio | kB written |
|-------|--------:|-------:|---------:|------:|-----------:|
| keyed |    1000 | 3.0000 |   2.0000 |  1.50 |     5095.2 |

### Text

| Change | No cache | kmsprite | Ratio |
|--------|---------:|---------:|------:|
| A page |   1.0000 |   4.0000 |  0.25 |

| Changes of text | kB of heap |
|----------------:|-----------:|
|            1000 |       1041 |
"""

LISTING = """\
00000000 <paint>:
       0:      \tmov\tx3, #0
       4:      \tldr\tq0, [x1]
       8:      \tcbz\tx4, 0x20 <paint+0x20>
       c:      \tstr\tq0, [x0], #16
      10:      \tsubs\tx2, x2, #1   // =1
      14:      \tb.ne\t0x4 <paint+0x4>
      18:      \tcbnz\tx5, 0x0 <paint>
      1c:      \tret
      20:      \tadd\tv0.16b, v0.16b, v1.16b
      24:      \tb\t0xc <paint+0xc>

00000028 <scalar>:
      28:      \tsubs\tx2, x2, #1
      2c:      \tb.ne\t0x28 <scalar>
      30:      \tret
"""


def lines_of(probes):
    return [f"{name}: {count:.3f}" for name, count in probes.items()]


@pytest.mark.parametrize("name", WITHOUT_NEON)
def test_one_probe_without_neon_fails_the_check(name):
    check_probes("armhf", lines_of(WITH_NEON))
    with pytest.raises(BenchError, match=f"does not use NEON: {name} takes"):
        check_probes("armhf", lines_of({**WITH_NEON, name: WITHOUT_NEON[name]}))


def test_arm64_is_excused_only_the_neon_code_that_sdl_lacks():
    probes = {**WITH_NEON, "SDL2 fill": 2.0, "SDL2 blend": 23.0}
    check_probes("arm64", lines_of(probes))
    with pytest.raises(BenchError, match="pixman blend"):
        check_probes("arm64", lines_of({**probes, "pixman blend": 36.0}))


@pytest.mark.parametrize("name", WITH_NEON)
def test_a_missing_probe_fails_the_check(name):
    with pytest.raises(BenchError, match=f"no figure for: {name}"):
        check_probes("armhf", [line for line in lines_of(WITH_NEON) if name not in line])


@pytest.mark.parametrize("nanoseconds", [0.0, 1.0, 4.0])
def test_a_clock_that_does_not_count_instructions_fails_the_check(nanoseconds):
    with pytest.raises(BenchError, match="does not count instructions"):
        check_probes("armhf", lines_of({**WITH_NEON, "known loop": nanoseconds}))


def test_the_output_of_the_guest_ends_at_its_exit_status():
    console = ["| keyed |\r\n", "\r\n", "exit status: 0\r\n", "reboot: Power down\r\n"]
    assert list(program_output(console)) == ["| keyed |", ""]


@pytest.mark.parametrize("end, message", [(["exit status: 139\r\n"], "status 139"),
                                          ([], "emulator stopped")])
def test_a_guest_that_fails_or_stops_is_an_error(end, message):
    with pytest.raises(BenchError, match=message):
        list(program_output(["| keyed |\r\n", *end]))


def test_ratios_come_from_their_column_and_from_no_other_table():
    assert ratios_of(TABLES) == {("Sprites", "keyed, 1,000"): 1.5, ("Text", "A page"): 0.25}


@pytest.mark.parametrize("part", PARTS)
def test_a_part_of_the_page_is_renewed_alone(part):
    old = (ROOT / PAGE).read_text()
    new = with_tables(old, part, TABLES)
    before, _, after = split_page(old, part)
    assert new == f"{before}\n{TABLES}\n{after}"
    for other in set(PARTS) - {part}:
        assert split_page(new, other)[1] == split_page(old, other)[1]
    assert "A page" in ElementTree.fromstring(chart_of(new)).itertext()


def test_a_lost_end_marker_does_not_cost_the_next_part():
    page = (ROOT / PAGE).read_text().replace("<!-- to here -->", "", 1)
    with pytest.raises(BenchError, match="needs the line"):
        with_tables(page, "arm64", TABLES)


def test_an_inner_loop_is_its_longest_way_round():
    functions = functions_of(LISTING)
    loop, = inner_loops(functions["paint"])
    assert [text.split()[0] for text in loop] == ["ldr", "cbz", "add", "b", "str", "subs", "b.ne"]
    assert inner_loops(functions["scalar"]) == []
