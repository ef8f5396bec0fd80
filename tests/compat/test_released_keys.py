"""Each key of a scene file, and each form of its value, still means the same."""

from pathlib import Path

import pytest

from compat import render

ART = """
[image ball]
file = release/ball.png
size = 12x12

[image tiles]
file = release/everything/tiles.png
frame-size = 4x4
"""
# Its twelve files take longer to load than all the rest, so only the scenes that name it get it.
SPINNER_ART = """
[image spinner]
file = release/scenes/speeds/pinwheel%d.png
size = 20x20
"""
MOVER = "[sprite mover]; image = ball; position = 5, 9; velocity = 70, 30"
SPINNER = "[sprite it]; image = spinner"
PICTURE = "[sprite shown]; image = it; [image it]; file = release"
SHEET = f"{PICTURE}/scenes/march/tiles.png"
SPARKS = "[emitter it]; image = ball; anchor = center; speed = 20..40"
MAP = "[map it]; file = release/everything/map"
ADDS = "add mover"

# For each start of a scene, lines to add to it. "; " stands for a line break.
CASES = {
    f"{MOVER}; [scene]": [
        "", "version = 1", "fps = 10", "max-lag = off", "max-lag = 50ms", "default-keys = no",
        "time-scale = 1/2", "time-scale = 2", "hud = lag", "hud = time",
        "background = #36c", "background = #3366cc", "BACKGROUND = RebeccaPurple",
        *(f"size = 40x20; fit = {fit}" for fit in "contain cover stretch integer center".split()),
        "size = 40x20; filter = nearest", "size = 40x20; filter = smooth",
    ],
    f"{PICTURE}/ball.png": [
        "", "size = fill", "size = 30x10; filter = nearest",
        *(f"size = 40x20; fit = {fit}" for fit in "contain cover stretch integer center".split()),
    ],
    f"{PICTURE}/scenes/bounce/ball.bmp": ["", "key = corner", "key = #ff00ff"],
    f"{PICTURE}/everything/film.gif": [""],
    f"{PICTURE}/everything/photo.jpg": [""],
    f"{PICTURE}/everything/sheet.json": [""],
    SHEET: [
        "frame-size = 60x40", "columns = 16; frame-count = 160",
        "frame-size = 60x40; columns = 2; frame-count = 5",
        "frame-size = 60x40; margin = 7; spacing = 30",
    ],
    "[sprite it]; image = ball": [
        *(f"anchor = {anchor}; position = 3, -2" for anchor in
          "top-left top top-right left center right bottom-left bottom bottom-right".split()),
        "visible = off", "opacity = 40%", "tint = #3366cc80", "fade-in = 1s",
        "fade-out = 1s; [timer t]; after = 0.1s; do = hide it",
        "count = 6; position = random", "count = 6; position = random; [scene]; seed = 9",
        "count = 6; position = random; area = 10, 5, 30x30; speed = 10..50",
        "count = 3; speed = 1..2 px/frame", "velocity = 1.5, 0.5 px/frame",
        "count = 3; min = 2; [timer t]; every = 0.1s; do = remove",
        "position = random; max = 3; [timer t]; every = 0.1s; do = add",
        *(f"velocity = 150, 20; edge = {edge}" for edge in "bounce wrap remove none".split()),
        f"velocity = -90, 0; edge = remove; on-end = {ADDS}; {MOVER}",
        f"on-tap = {ADDS}; on-tap = none; {MOVER}",
        f"position = 40, 22; collide = mover; on-hit = {ADDS}; {MOVER}",
        "count = 5; position = random; speed = 30..60; collide = it",
        f"map = grid; path = 0,0 1,0 1,1 0,1; step = 300ms; {MAP.replace('it]', 'grid]')}.tmx; "
        "size = 48x48",
    ],
    "[sprite it]; image = ball, spinner": ["count = 4; position = random"],
    SPINNER: [
        "", "frames = 3", "frames = 2..6", "frame-time = 1/30s", "direction = reverse",
        "direction = pingpong; frames = 0..4", "frame-time = 40ms; loop = off",
        "frame-time = 40ms; loop = once",
    ],
    SPARKS: [
        "rate = 20", "rate = 20; life = 300ms", "rate = 20; gravity = 200",
        "rate = 20; fade-in = 0.2s; fade-out = 0.5s",
        "max = 3; [timer t]; after = 0s; do = burst it 10",
    ],
    f"{MAP}.csv; tiles = tiles": ["", "size = fill; filter = nearest", "velocity = 10, 7"],
    f"{MAP}.tmx": ["", "size = 50x30"],
    "[text it]": [
        "text = Café Ωмир", r"text = a\nlonger; anchor = right; font-size = 12; color = gold",
        'text = " a ;b #c" ;comment', "text = News; velocity = -90, 0",
        "text = News; velocity = 90, 0; edge = bounce",
        "text = News; velocity = -90, 0; area = 10, 0, 50x40",
    ],
    "[button it]; do = quit": [
        "text = Go", "text = Go; size = 70x30; font-size = 12; color = red", "image = spinner",
    ],
    f"{MOVER}; [timer it]; do = {ADDS}": [
        "every = 250ms", "after = 0.5s", "idle = 0.3s", "every = 250ms; running = off",
        "every = 250ms; do = hud",
    ],
    f"{MOVER}; [keys]": ["kp1 = add; kp1 = hud; F5 = reload; space = none; BTN_SOUTH = pause"],
}


@pytest.mark.parametrize("lines", [f"{start}; {more}" if more else start
                                   for start in CASES for more in CASES[start]])
def test_a_key_means_the_same(assert_as_released, lines):
    art = ART + SPINNER_ART if "spinner" in lines else ART
    Path("scene.ini").write_text(lines.replace("; ", "\n") + art)
    played = render("scene.ini", "--size", "96x54", "--frames", 4, "--refresh", 3)
    assert_as_released([*played["frames"], played["report"]["sprites"]])
