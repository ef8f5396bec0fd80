"""--sync in `render` and `check`."""

import json
import wave

import numpy as np
import pytest

from clips import numbered_clip
from studio import BLUE, GREEN, RED

# Ten seconds divide this Unix time.
NOON = "2030-01-01 12:00:{:06.3f}Z".format
BUSY = """
[scene]
size = 200x100
[slideshow photos]
files = slides
time = 700ms
order = random
transition = fade 300ms
[image red]
file = red.png
[sprite crowd]
image = red
count = 12
position = random
speed = 1..3 px/frame
collide = crowd
[text news]
text = {photos.file}
font-size = 12
velocity = -300, 0
[box bar]
size = 20x5
[tween sway]
layer = bar
position = 0, 0 -> 150, 0
time = 1300ms
loop = pingpong
"""


def synced(studio, scene, second, *options, frames=1, period="10s"):
    return studio.frames(scene, "--sync", period, "--now", NOON(second), "--frames", frames,
                         *options)


def assert_same(first, second):
    assert len(first) == len(second) > 0
    assert all(np.array_equal(*pair) for pair in zip(first, second))


def link(studio, name, colour, after, to):
    return studio.write(f"[scene]\nsize = 8x8\nbackground = {colour}\ntransition = fade 500ms\n"
                        f"[timer t]\nafter = {after}\ndo = scene {to}\n", name)


@pytest.fixture
def busy(studio):
    for name, colour in ("a", GREEN), ("b", BLUE), ("c", (9, 9, 9)):
        studio.block(f"slides/{name}.png", colour)
    return studio.write(BUSY)


def test_scene_time_is_the_unix_time_modulo_the_period(studio, busy):
    assert_same(synced(studio, busy, 37.25, frames=5),
                studio.frames(busy, "--start", "7.25s", "--frames", 5))


def test_players_that_start_at_different_times_agree_across_a_restart(studio, busy):
    early = synced(studio, busy, 8, "--refresh", 10, frames=40)
    assert_same(early[15:], synced(studio, busy, 9.5, "--refresh", 10, frames=25))
    assert_same(early[20:21], studio.frames(busy))


def test_a_speed_in_px_per_frame_is_the_same_on_every_display(studio, busy):
    assert_same(synced(studio, busy, 3, "--refresh", 25), synced(studio, busy, 3))


def test_a_video_joins_at_its_due_frame(studio):
    numbered_clip(studio.folder / "clip.mp4", count=25)
    scene = studio.write("[scene]\nsize = 64x32\n[video film]\nfile = clip.mp4\nloop = on")
    assert_same(synced(studio, scene, 3.5), studio.frames(scene, "--start", "0.5s"))


def test_linked_scenes_are_joined_and_the_period_starts_with_a_cut(studio):
    link(studio, "b.ini", "#0000ff", "1h", "a.ini")
    first = link(studio, "a.ini", "#ff0000", "2s", "b.ini")
    assert_same(synced(studio, first, 2.25), studio.frames(first, "--start", "2.25s"))
    frames = synced(studio, first, 9.9, "--refresh", 10, frames=2)
    assert [tuple(frame[0, 0]) for frame in frames] == [BLUE, RED]


def test_variables_carry_over_and_the_past_emits_nothing(studio):
    scene = studio.write("[scene]\nsize = 8x8\n[var n]\n[timer t]\nevery = 4s\n"
                         "do = inc n\ndo = emit tick {n}")
    lines = studio.output("render", scene, "--sync", "10s", "--now", NOON(5), "--refresh", 1,
                          "--frames", 11, "--events", "-", "-o", "last.png").splitlines()
    assert [(event["text"], event["scene_ms"]) for event in map(json.loads, lines)
            if event["event"] == "emit"] == [("tick 2", 8000), ("tick 3", 4000)]


def test_the_mix_has_only_what_is_left_of_an_earlier_sound(studio):
    with wave.open(str(studio.folder / "beep.wav"), "wb") as beep:
        beep.setparams((1, 2, 48000, 0, "NONE", ""))
        beep.writeframes(np.full(9600, 1000, "<i2").tobytes())
    scene = studio.write("[scene]\nsize = 8x8\n[sound beep]\nfile = beep.wav\n"
                         "[timer t]\nevery = 1s\ndo = play beep")
    synced(studio, scene, 3.1, "--refresh", 10, "--audio", "mix.wav", frames=10)
    with wave.open(str(studio.folder / "mix.wav")) as mix:
        left = np.frombuffer(mix.readframes(48000), "<i2")[::2]
    assert np.array_equal(np.nonzero(left)[0], np.r_[0:4800, 43200:48000])


def test_time_scale_acts_within_the_period_and_the_report_has_the_offset(studio):
    scene = studio.sprite(scene="time-scale = 2")
    studio.write("sync = 10s", "options.txt")
    report = studio.report(scene, "--options", "options.txt", "--now", NOON(13))
    assert (report["scene_ms"], report["sync_offset_ms"]) == (6000, 0)
    assert studio.report(scene)["sync_offset_ms"] is None


@pytest.mark.parametrize("period", ["0s", "500ms", "soon", "9000h"])
def test_a_wrong_period_is_refused(studio, period):
    assert "from one second to a year" in studio.refusal("check", "scene.ini", "--sync", period)


def warnings(studio, scene, period):
    result = studio.run("check", scene, "--sync", period)
    assert result.returncode == 0, result.stderr
    return [line.split("warning: ")[1] for line in result.stderr.decode().splitlines()]


def test_check_names_each_loop_that_does_not_divide_the_period(studio, busy):
    numbered_clip(studio.folder / "clip.mp4", count=15)
    studio.block("strip.png", RED, (30, 10))
    studio.write(BUSY.replace("collide = crowd", "") + "[video film]\nfile = clip.mp4\nloop = on\n"
                 "[timer tick]\nevery = 7s\ndo = show bar\n[image strip]\nfile = strip.png\n"
                 "frame-size = 10x10\n[sprite walker]\nimage = strip\n")
    assert sorted(line.split(",")[0] for line in warnings(studio, busy, "10s")) == [
        "[slideshow photos] repeats every 2.1 s", "[sprite walker] repeats every 0.3 s",
        "[timer tick] repeats every 7 s", "[tween sway] repeats every 2.6 s",
        "[video film] repeats every 0.6 s"]
    assert warnings(studio, busy, "273s") == []


@pytest.mark.parametrize("keys, rest", [
    ("count = 50\nposition = random\nspeed = 50..90\ncollide = block", ""),
    ("", "[timer t]\nevery = 1ms\ndo = show block"),
])
def test_check_tells_how_long_joining_takes_where_that_is_long(studio, keys, rest):
    scene = studio.sprite(keys, rest=rest)
    assert warnings(studio, scene, "2s") == []
    hours, day = (float(line.split("about ")[1].split()[0])
                  for period in ("12h", "24h") for line in warnings(studio, scene, period))
    assert day == pytest.approx(2 * hours, rel=0.05)


def test_check_counts_linked_scenes_and_their_round(studio):
    link(studio, "b.ini", "blue", "4s", "a.ini")
    first = link(studio, "a.ini", "red", "2s", "b.ini")
    assert warnings(studio, first, "60s") == []
    assert "repeat every 6 s" in warnings(studio, first, "20s")[0]
    assert "about 1200 scenes" in warnings(studio, first, "1h")[0]


def test_check_looks_for_links_beyond_the_period(studio):
    link(studio, "b.ini", "blue", "40s", "a.ini")
    first = link(studio, "a.ini", "red", "20s", "b.ini")
    for period in ("45s", "30s"):
        assert [line.split(",")[0] for line in warnings(studio, first, period)] == [
            "its linked scenes repeat every 60 s"]
    assert warnings(studio, first, "60s") == []
    studio.write("[scene]\nsize = 8x8\n", "b.ini")
    missed, = warnings(studio, first, "20s")
    assert "b.ini never shows, since its link comes at 20 s" in missed
    assert warnings(studio, first, "21s") == []


@pytest.mark.parametrize("section", [
    "[timer t]\nafter = 1h\ndo = reload",
    "[schedule night]\ntime = 22:00-06:00\non-start = scene b.ini"])
def test_check_does_not_miss_a_late_reload_or_a_scheduled_scene(studio, section):
    studio.write("[scene]\n", "b.ini")
    assert warnings(studio, studio.write(f"[scene]\n{section}"), "60s") == []


def test_check_warns_of_linked_scenes_of_another_size_only_in_a_viewport(studio):
    first = link(studio, "a.ini", "red", "2s", "b.ini")
    studio.write("[scene]\nsize = 8x8\n", "b.ini")
    studio.output("check", first, "--viewport", "0,0,4x4")
    studio.write("[scene]\nsize = 8x9\n", "b.ini")
    studio.output("check", first)
    assert "b.ini: warning: its size is 8x9, and that of " in studio.refusal(
        "check", first, "--viewport", "0,0,4x4", status=0)


@pytest.mark.parametrize("arguments", [("+2s", "-"), ('+2s" quit', "pause")])
def test_ctl_refuses_a_time_that_it_cannot_send(studio, arguments):
    assert "--at" in studio.refusal("ctl", "--socket", "none", "--at", *arguments)
