"""--set, --state and --events in `render`, and what `ctl` sends and prints."""

import json
import os
import socket
import subprocess

import pytest

from studio import PROGRAM, RED, box_of

SCENE = "[scene]\nsize = 20x20\n"
KEPT = SCENE + "[var n]\nvalue = own\nkeep = on\n"


def render(studio, *options, actions=()):
    """The lines that it prints."""
    script = [word for action in actions for word in ("--do", action)]
    output = studio.output("render", "scene.ini", "-o", os.devnull, *options, *script)
    return output.decode().splitlines()


def state_of(**variables):
    return json.dumps({"version": 1, "variables": variables})


def test_a_variable_starts_from_the_scene_before_then_set_then_the_file_then_its_value(studio):
    studio.write(KEPT)
    studio.write(KEPT.replace("var n", "var N"), "next.ini")
    studio.write(state_of(n="kept"), "state.json")
    state = "--state", "state.json"
    assert render(studio, actions=["0s get n"]) == ["own"]
    assert render(studio, *state, actions=["0s get n"]) == ["kept"]
    assert render(studio, *state, "--set", "n=first", "--set", "N= a=b ", "--start", "1s", actions=[
        "0s get n", "0s set n before", "1ms reload", "0.2s get n", "0.3s scene next.ini",
        "0.4s get n"]) == [" a=b ", "before", "before"]


def test_only_kept_variables_use_the_file_and_it_outlasts_a_scene_without_them(studio):
    studio.write(KEPT + "[var plain]\n")
    studio.write(SCENE, "other.ini")
    studio.write(state_of(plain="old", foreign="x"), "state.json")
    assert render(studio, "--state", "state.json", "--start", "1s", actions=[
        "0s get plain", "0s set plain new", "0s set n 007", "0s scene other.ini",
        "0.1s scene scene.ini", "0.2s get n", "0.3s set n 008", "0.3s quit"]) == ["0", "007"]
    assert json.loads((studio.folder / "state.json").read_text()) == json.loads(
        state_of(plain="old", foreign="x", n="008"))


def test_the_first_frame_shows_the_starting_value_with_no_fade_and_no_on_change(studio):
    studio.write(SCENE + "[box b]\nsize = 4x4\ncolor = #f00\nwhen = n == 3\nfade-in = 1s\n"
                 "[var n]\nmax = 3\non-change = emit changed")
    assert box_of(studio.frame("scene.ini")) is None
    assert box_of(studio.frame("scene.ini", "--set", "n=7"), RED) is not None
    assert render(studio, "--set", "n=7", "--events", "-", "--start", "1s") == []


@pytest.mark.parametrize("line, value", [
    ("set = n=3", "3"), ("SET = N = two  words  # note", "two  words"), ("set = n=#f00", "#f00"),
    ('set = n = " a # b " # note', " a # b "), ("set = n=", ""), ("set=n=1\r\nset=n=2", "2"),
])
def test_the_options_file_sets_variables_over_the_command_line(studio, line, value):
    studio.write(KEPT)
    studio.write(line, "options.txt")
    assert render(studio, "--set", "n=0", "--options", "options.txt",
                  actions=["0s get n"]) == [value]


@pytest.mark.parametrize("command", [["check"], ["render", "-o", os.devnull]],
                         ids=["check", "render"])
def test_a_name_that_no_reachable_scene_has_is_pointed_out(studio, command):
    studio.write(SCENE + "[keys]\na = scene b.ini")
    studio.write(SCENE + "[keys]\na = scene scene.ini\nb = scene c.ini", "b.ini")
    studio.write(SCENE + "[var counter]", "c.ini")
    studio.output(*command, "scene.ini", "--set", "counter=1")
    [line] = studio.refusal(*command, "scene.ini", "--set", "conuter=1", status=0).splitlines()
    assert line.endswith('has a variable "conuter"; did you mean "counter"?')


def test_events_are_written_from_time_0_each_at_its_own_time(studio):
    studio.write(KEPT + "[timer t]\nafter = 250ms\ndo = set n 1\ndo = emit \"n\" is {n}\n"
                 "[timer u]\nafter = 1s\ndo = scene next.ini")
    studio.write(SCENE + "[timer t]\nafter = 5ms\ndo = emit bye\ndo = quit", "next.ini")
    lines = render(studio, "--events", "-", "--start", "2s", actions=["0s set n own"])
    assert list(map(json.loads, lines)) == [
        {"event": "emit", "text": '"n" is 1', "scene_ms": 250},
        {"event": "variable", "name": "n", "value": "1", "scene_ms": 250},
        {"event": "scene", "scene": "next.ini", "scene_ms": 0},
        {"event": "emit", "text": "bye", "scene_ms": 5}]
    render(studio, "--events", "events.txt", "--start", "2s")
    assert (studio.folder / "events.txt").read_text().splitlines() == lines


@pytest.mark.parametrize("options, status, words", [
    ("--events scene.ini", 2, "is a file being played"),
    ("--state scene.ini", 2, "is a file being played"),
    ("--events x --state ./x", 2, "--events and --state both name"),
    ("--events - --report -", 2, "both name"),
    ("--events /dev/full", 1, "No space left"),
    ("--state later.json", 2, "format version 2"),
    ("--set n", 2, "such as counter=3"),
    ("--set n=\udcff", 2, "not UTF-8"),
])
def test_a_wrong_use_is_refused_and_spoils_no_file(studio, options, status, words):
    text = KEPT + "[timer t]\nafter = 0s\ndo = inc m\n[var m]"
    studio.write(text)
    studio.write('{"version": 2}', "later.json")
    assert words in studio.refusal("render", "scene.ini", "-o", os.devnull, *options.split(),
                                   status=status)
    assert (studio.folder / "scene.ini").read_text() == text


@pytest.fixture
def call(studio, monkeypatch):
    """Starts `ctl`. Returns it, the connection as a player has it, and the line that it sent."""
    monkeypatch.chdir(studio.folder)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("control")
        listener.listen()
        listener.settimeout(60)

        def start(*words):
            ctl = subprocess.Popen([PROGRAM, "ctl", "--socket", "control", *words],
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE)
            with listener.accept()[0] as connection:
                stream = connection.makefile("rwb", buffering=0)
            return ctl, stream, stream.readline().decode()
        yield start


@pytest.mark.parametrize("words", [
    ["two  words"], [" \"a\" 'b' "], ["C:\\new\\\\\nżółw\t{n}"], [""], ["-5", "{{n}}"]])
def test_the_text_of_ctl_set_arrives_as_typed(studio, call, words):
    ctl, player, line = call("set", "n", *words)
    with player:
        player.write(b'{"status": 0}\n')
    assert ctl.communicate() == (b"ok\n", b"")
    studio.write(KEPT)
    assert render(studio, actions=[f"0s {line}", "0s get n"]) == " ".join(words).split("\n")


@pytest.mark.parametrize("sent", [
    "scene HERE/a.ini", "if n: scene HERE/a.ini", "if n: scene /a.ini",
    'IF t > 11:30 or d."a: b".[i] == "x: scene y":if not n:scene HERE/a b.ini',
    "if n: emit next: scene a.ini", "if n scene a.ini"])
def test_ctl_gives_a_scene_behind_an_if_the_callers_folder(studio, call, sent):
    ctl, player, line = call(sent.replace("HERE/", ""))
    player.close()
    ctl.communicate()
    assert line == sent.replace("HERE", str(studio.folder.resolve())) + "\n"


def test_ctl_get_prints_a_long_value_as_it_is(call):
    value = '"é\\\n' * 12500
    ctl, player, _ = call("get", "n")
    with player:
        player.write(json.dumps({"status": 0, "answer": value}).encode() + b"\n")
    assert ctl.communicate() == (value.encode() + b"\n", b"")


@pytest.mark.parametrize("end, status", [(b'{"status": 0}\n', 0), (b'{"event": "em', 1)])
def test_ctl_watch_prints_each_whole_line_at_once_and_tells_how_the_player_ended(call, end, status):
    event = b'{"event": "emit", "text": "x", "scene_ms": 0}\n'
    ctl, player, _ = call("watch")
    with player:
        player.write(b'{"status": 0}\n' + event)
        assert ctl.stdout.readline() == event
        player.write(end)
    rest, complaint = ctl.communicate()
    assert (ctl.returncode, rest, b"broken off" in complaint) == (status, b"", status == 1)
