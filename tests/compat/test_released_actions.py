"""Each form of each action still has the same effect."""

import json
from pathlib import Path

import pytest

from compat import ACTIONS, frame_hashes, output, render, run, without

# Actions in one string are given a quarter of a second apart.
FORMS = [
    "add", "add 3", "add spare", "add spare 3", "add 100", "ADD Spare 2", 'add\t"spare"  4 ',
    "remove", "remove 2", "remove spare", "remove spare 2", "remove 100",
    "count 9", "count spare 7", "count 0",
    "double", "double spare", "halve", "halve spare",
    "show secret", "hide balls", "hide sign | show sign", "toggle secret",
    "toggle sign | toggle sign",
    "text sign Two for one", 'text sign " Café"', r"text sign a\nb", "text sign", "text sign -20%",
    "start waiting", "start ticking", "stop ticking", "stop ticking | start ticking",
    "burst sparks 10",
    "pause", "pause | pause", "pause | resume", "pause | add 2",
    "hud", "hud | hud", "hud | hud | hud", "hud lag", "hud time", "hud time | hud off",
    "scene scenes/next one.ini", 'scene "scenes/next one.ini"', "add 5 | reload",
    "blank on", "blank on | blank off", "blank yes | blank false",
    "quit",
]


@pytest.mark.parametrize("actions", FORMS)
def test_an_action_has_the_same_effect(assert_as_released, actions):
    options = [f"--do={100 + 250 * index}ms {action}"
               for index, action in enumerate(actions.split(" | "))]
    assert_as_released(render(ACTIONS, "--frames", 4, "--refresh", 4, *options))


def test_status_prints_the_report_on_one_line(assert_as_released):
    line, = output("render", ACTIONS, "--frames", 60, "-o", "last.ppm",
                   "--do", "0.5s status").splitlines()
    assert_as_released(without(json.loads(line), "cpu", "threads", "render_ms"))


def test_screenshot_saves_the_frame_of_that_moment(assert_as_released):
    output("render", ACTIONS, "--frames", 60, "-o", "last.ppm", "--do", "0.5s screenshot a b.ppm")
    assert_as_released(frame_hashes(Path("a b.ppm").read_bytes()))


@pytest.mark.parametrize("action", [
    "ad 5", "add nobody", "add -1", "count", "show", "start sign", "burst balls 1", "hud big",
    "blank maybe", "scene scenes/broken.ini", "scene missing.ini",
])
def test_a_wrong_action_ends_with_status_2(action):
    result = run("render", ACTIONS, "--frames", 3, "-o", "last.ppm", "--do", f"0s {action}")
    assert result.returncode == 2 and result.stderr
