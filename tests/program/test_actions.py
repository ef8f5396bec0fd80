"""Timers, [keys] and --do, and the keys of layers and animation."""

import json
import resource

import numpy as np
import pytest
from PIL import Image

from studio import BLUE, GREEN, RED, box_of


def cues(*lines):
    return [word for line in lines for word in ("--do", line)]


@pytest.mark.parametrize("actions, sprites", [
    (["0s add"], 4), (["0s ADD Block 4"], 7), (["0 s add 99"], 20), (["0s remove 9"], 1),
    (["0s count 9", "0s halve"], 4), (["1s double", "500ms count block 5"], 10),
])
def test_actions_count_sprites_in_order_of_time(studio, actions, sprites):
    scene = studio.sprite("count = 3\nmax = 20")
    assert studio.report(scene, "--frames", 61, *cues(*actions))["sprites"] == sprites


@pytest.mark.parametrize("action, cause", [
    ("add", "not a time"), ("1 add", "no unit"), ("1s", "action is missing"),
    ("1s ad", 'did you mean "add"'), ("1s add blok", 'did you mean "block"'),
    ("1s count", "no number"), ("1s add -1", "whole number"), ("1s show", "no name"),
    ("1s start block", 'no timer or tween "block"'), ("1s pause now", "too many words"),
])
def test_a_wrong_action_is_refused_before_anything_is_drawn(studio, action, cause):
    assert cause in studio.refusal("render", studio.sprite(), "-o", "x.png", "--do", action)
    assert not (studio.folder / "x.png").exists()


@pytest.mark.parametrize("refresh", ["50", "59.94", "144"])
@pytest.mark.parametrize("every, start, firings", [("1/11s", "1h", 39600), ("1h", "900d", 21600)])
def test_a_timer_does_not_drift(studio, refresh, every, start, firings):
    scene = studio.sprite("count = 0\nmax = 99999", rest=f"[timer t]\nevery = {every}\ndo = add")
    assert studio.report(scene, "--start", start, "--refresh", refresh)["sprites"] == firings


def test_timers_start_and_stop_each_other(studio):
    scene = studio.sprite("count = 0", rest="""
        [timer opening]
        after = 1s
        do = start drip
        do = add 100
        [timer drip]
        every = 300ms
        running = no
        do = add
        [timer closing]
        after = 2s
        do = stop drip""")
    assert studio.report(scene, "--start", "1d")["sprites"] == 103


def test_events_that_set_each_other_off_cannot_hang(studio):
    scene = studio.sprite("loop = once\nframe-time = 1/1000000s\non-end = add 2\nmax = 50", rest="""
        [timer a]
        after = 0s
        do = start b
        [timer b]
        after = 0s
        do = start a""")
    assert studio.report(scene, "--start", "5s")["sprites"] == 50


def test_pause_and_time_scale_govern_scene_time(studio):
    scene = studio.sprite("velocity = 1, 0 px/frame", scene="time-scale = 1/2")
    arguments = (scene, "--start", "5s", *cues("1s pause", "3s resume"))
    assert studio.report(*arguments)["scene_ms"] == 1500
    assert box_of(studio.frame(*arguments))[0] == 90


def test_quit_ends_the_render_at_its_time(studio):
    scene = studio.sprite(rest="[timer end]\nafter = 90ms\ndo = quit")
    assert len(studio.frames(scene, "--frames", 60)) == 6
    assert studio.report(scene, "--frames", 60)["scene_ms"] == 90


def test_status_answers_with_the_report_of_its_moment(studio):
    lines = studio.output("render", studio.sprite(), "--start", "9s", "-o", "x.png",
                          *cues("1s status", "2s add", "2s status")).splitlines()
    assert [(r["scene_ms"], r["sprites"]) for r in map(json.loads, lines)] == [(1000, 1), (2000, 2)]


def test_screenshot_blank_and_reload_happen_at_their_times(studio):
    scene = studio.sprite("velocity = 10, 0")
    frames = studio.frames(scene, "--refresh", 1, "--frames", 6, *cues(
        "1.5s screenshot a shot.png", "2s blank on", "3s blank off", "3.5s reload"))
    assert [box and box[0] for box in map(box_of, frames)] == [0, 10, None, 30, 5, 15]
    assert box_of(np.array(Image.open(studio.folder / "a shot.png"))) == (15, 0, 10, 10)


def test_ctl_says_when_nobody_listens(studio):
    assert "no player answers" in studio.refusal("ctl", "status", "--socket", "none", status=1)


@pytest.mark.parametrize("rest, cause", [
    ("[timer t]\ndo = add", "has no time"),
    ("[timer t]\nevery = 1s", 'has no "do"'),
    ("[timer t]\nevery = 0s\ndo = add", "at least 1ms"),
    ("[timer t]\nevery = 1s\nafter = 1s\ndo = add", "not both"),
    ("[timer t]\nevery = 1s\ndo = status", "answers a caller"),
    ("[keys]\nspcae = add", 'did you mean "space"'),
    ("[keys]\nf5 = explode", "unknown action"),
    ("opacity = 50", "0% to 100%"),
    ("anchor = middle", "top-left"),
    ("frames = 0..1", "frames are 0..0"),
    ("frames = walk", "has no tags"),
    ("frame-time = 100", "no unit"),
])
def test_a_wrong_timer_key_or_look_says_why(studio, rest, cause):
    assert cause in studio.refusal("check", studio.sprite(rest=rest))


def test_keys_go_by_their_evdev_names(studio):
    scene = studio.sprite(rest="[keys]\nkp1 = add\nKEY_F5 = hud\nbtn_south = add\n1 = none")
    assert b"ok" in studio.output("check", scene)


@pytest.mark.parametrize("anchor, place", [
    ("top-left", (3, -2)), ("top", (98, -2)), ("center", (98, 43)), ("Bottom-Left", (3, 88)),
    ("right", (193, 43)),
])
def test_an_anchor_sits_on_the_scenes(studio, anchor, place):
    box = box_of(studio.frame(studio.sprite(f"anchor = {anchor}\nposition = 3, -2")))
    assert box[:2] == (place[0], max(place[1], 0))


def test_tint_opacity_and_fade_multiply(studio):
    studio.block("red.png", (200, 255, 100))
    scene = studio.sprite("tint = #ff8000\nopacity = 50%\nfade-in = 2s")
    for start, share in (("1s", 0.25), ("3s", 0.5)):
        pixel = studio.frame(scene, "--start", start)[0, 0]
        assert abs(pixel - np.array([200, 128, 0]) * share).max() <= 1


def test_members_take_their_images_in_turn_and_the_newest_is_on_top(studio):
    studio.block("green.png", GREEN)
    scene = studio.write("[scene]\nsize = 20x20\n[sprite s]\nimage = a, b\n"
                         "[image a]\nfile = red.png\n[image b]\nfile = green.png")
    tops = [tuple(studio.frame(scene, "--sprites", count)[0, 0]) for count in (1, 2, 3)]
    assert tops == [RED, GREEN, RED]


def test_a_wrapping_sprite_is_cut_at_its_area(studio):
    scene = studio.sprite("area = 20, 0, 50x100\nedge = wrap\nposition = 60, 5\nvelocity = 1, 0")
    assert box_of(studio.frame(scene, "--start", "6s")) == (66, 5, 4, 10)
    assert box_of(studio.frame(scene, "--start", "13s")) == (20, 5, 3, 10)


def strip(studio, keys):
    sheet = Image.new("RGB", (4, 1))
    sheet.putdata([(index, 0, 255) for index in range(4)])
    studio.save("strip.png", sheet)
    return studio.write("[scene]\nsize = 1x1\n[image i]\nfile = strip.png\nframe-size = 1x1\n"
                        f"[sprite s]\nimage = i\n{keys}")


@pytest.mark.parametrize("keys, shown", [
    ("", "01230123"), ("frames = 2", "22222222"),
    ("frames = 1..3\ndirection = reverse", "32132132"),
    ("direction = pingpong", "01232101"), ("loop = no\nframe-time = 0.2s", "00112233"),
    ("frames = 0..2\nloop = once", "012-----"),
])
def test_frames_play_as_asked(studio, keys, shown):
    frames = studio.frames(strip(studio, keys), "--refresh", 10, "--frames", 8)
    assert "".join(str(f[0, 0, 0]) if f[0, 0, 2] else "-" for f in frames) == shown


def test_a_team_marches_one_cell_apart_over_a_stretched_map(studio):
    studio.block("blue.png", BLUE, (3, 3))
    studio.block("green.png", GREEN, (4, 4))
    studio.write("0,0,0,0,0\n" * 5, "field.csv")
    scene = studio.write("""
        [scene]
        size = 200x100
        [sprite team]
        image = red, blue
        count = 2
        map = field
        path = 1,1 3,1 3,2
        step = 1s
        [map field]
        file = field.csv
        tiles = green
        size = fill
        visible = off
        [image red]
        file = red.png
        [image blue]
        file = blue.png
        [image green]
        file = green.png""")
    route = [(1, 1), (2, 1), (3, 1), (3, 2), (2, 2), (1, 2)]
    for start, first in (("0s", 0), ("900d", 900 * 86400 % 6)):
        for step, frame in enumerate(studio.frames(scene, "--start", start, "--refresh", 1,
                                                   "--frames", 7)):
            for behind, colour in enumerate((RED, BLUE)):
                column, row = route[(first + step - behind) % 6]
                assert box_of(frame, colour) == (40 * column, 20 * row, 40, 20)
    assert box_of(studio.frame(scene, "--start", "250ms"))[:2] == (50, 20)


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))


@pytest.mark.parametrize("make, cause", [
    (lambda: ";" * (4 << 20) + "\n", "4 MiB"),
    (lambda: "".join(f"[timer t{n}]\n" for n in range(20001)), "20000 sections"),
    (lambda: "[image r]\nfile = red.png\nsize = 16385x1", "16384"),
    (lambda: "[image r]\nfile = red.png\nsize = 16384x16384", "--max-memory"),
    (lambda: "[image r]\nfile = red.png\n" + "".join(
        f"[sprite s{n}]\nimage = r\ncount = 1000001\n" for n in range(2)), "2000000 sprites"),
])
def test_limits_are_refused_within_512_mb(studio, make, cause):
    # AddressSanitizer reserves terabytes of address space, so it gets a limit of another kind.
    limit = {} if studio.sanitized else {"preexec_fn": capped}
    option = ("--max-memory", "256M") if studio.sanitized else ()
    assert cause in studio.refusal("check", studio.write(make()), *option, **limit)


def test_an_action_with_no_time_is_answered_with_the_form(studio):
    assert "write TIME ACTION" in studio.refusal("render", "-o", "x.ppm", "--do=add 2")


def test_a_caller_taps_as_a_finger_would(studio):
    scene = studio.sprite("on-tap = hide block", rest=(
        "[button back]\ntext = Back\nsize = 60x30\nanchor = bottom-right\ndo = show block\n"
        "[timer rest]\nidle = 2s\ndo = hide block"))
    taps = ["1s tap 10, 5", "2s tap 9, 5", "3s tap 140, 70"]
    frames = studio.frames(scene, "--size", "200x100", "--refresh", 1, "--frames", 6,
                           *(word for tap in taps for word in ("--do", tap)))
    assert [bool(box_of(frame)) for frame in frames] == [True, True, False, True, True, False]
    assert "--do" in studio.refusal("check", studio.sprite("on-tap = tap 1, 1"))


@pytest.mark.parametrize("background, label", [("gold", 0), ("navy", 255), ("#ffffff20", 255)])
def test_a_label_stands_out_from_its_buttons_background(studio, background, label):
    scene = studio.write("[scene]\nbackground = gray\n[button b]\ntext = Go\ndo = none\n"
                         f"background = {background}")
    frame = studio.frame(scene, "--size", "200x100")
    assert (frame == label).all(axis=2).any() and not (frame == 255 - label).all(axis=2).any()
