"""`check` warns of each key that has no effect where it stands, and of no other."""

import json
import re

import numpy as np
import pytest
from PIL import Image

from studio import ROOT

FONT = ROOT / "assets/builtin/sans.ttf"

# In these scenes | separates the lines, and ! marks those that the test is about.
ART = "[image one]|file = one.png|[image strip]|file = strip.png|frame-size = 10x10|"
SPRITE = ART + "[sprite it]|image = one|"
MOVING = SPRITE + "velocity = 90, 50|"
EMITTER = ART + "[emitter it]|rate = 20|speed = 10..60|"
TEXT = "[text it]|text = Hello|"
MAP = ART + "[map field]|file = field.csv|tiles = strip|"
ON_MAP = MAP + "size = 90x60|[sprite it]|map = field|"
ON_PATH = ON_MAP + "path = 0,0 2,1|"
SPARKS = "[emitter sparks]|image = one|speed = 50|"
FADE = SPRITE + "[tween fade]|layer = it|opacity = 20% -> 100%|"
FULL = "[image full]|file = one.png|size = fill|"

NO_EFFECT = {
    "a locale and a text on a clock of numbers":
        "[clock it]|format = %C|!locale = C|!text = Hi",
    "a time on dates that miss the days":
        "[schedule it]|days = mon|dates = 2026-12-24|!time = 6-7|!on-start = blank on",
    "visible with when": "[var n]|" + MOVING + "when = not n|!visible = off",
    "a value below min": "[var n]|min = 1|!value = -3|[text it]|text = {n}",
    "separator in a text with no braces": TEXT + "!separator = +",
    "separator in a label with no braces": "[button it]|text = Go|do = pause|!separator = +",
    "direction on a plain box": "[box it]|size = 30x20|!direction = up",
    "anchor on a box with no size": "[box it]|color = red -> blue|!anchor = center",
    "on-wake on a timer that is not idle":
        MOVING + "[timer t]|every = 1s|do = add|!on-wake = hide it",
    "fit with no size": "[scene]|!fit = cover|" + MOVING,
    "a scene's filter with no scaling": "[scene]|!filter = nearest|" + MAP,
    "a scene's filter with fit = center":
        "[scene]|size = 50x40|fit = center|!filter = nearest|" + MOVING,
    "a scene's filter that every image overrides":
        "[scene]|!filter = nearest|" + FULL + "filter = smooth|[sprite it]|image = full",
    "an image's filter with no size":
        "[image a]|file = one.png|!filter = nearest|[sprite it]|image = a",
    "an image's size on a path": "[image a]|file = one.png|!size = 7x7|" + ON_PATH + "image = a",
    "spacing with one frame": "[image a]|file = strip.png|frame-size = 8x8|frame-count = 1|"
                              "!spacing = 2|[sprite it]|image = a",
    "a map's filter with no size": MAP + "!filter = nearest",
    "a Tiled map's filter with no size": "[map it]|file = plain.tmj|!filter = nearest",
    "text on a map that has none": "[map it]|file = plain.tmj|!text = on",
    "a background on a map that has none": MAP + "!background = on",
    "anchor on a map that fills the scene": MAP + "size = fill|!anchor = center",
    "anchor on a slideshow that fills the scene":
        "[slideshow it]|files = *.png|!anchor = center",
    "anchor on a sprite that fills the scene": FULL + "[sprite it]|image = full|!anchor = right",
    "anchor on particles that fill the scene":
        FULL + "[emitter it]|image = full|rate = 2|speed = 9|!anchor = right",
    "anchor on a container with no size":
        "[container box]|!anchor = center|" + MOVING + "parent = box",
    "pivot and filter with no transform": MOVING + "flip = x|!pivot = left|!filter = nearest",
    "pivot and filter on a plain container":
        "[container box]|!pivot = left|!filter = nearest|" + MOVING + "parent = box",
    "anchor on random sprites": SPRITE + "position = random|!anchor = center",
    "anchor on random particles": EMITTER + "image = one|position = random|!anchor = center",
    "a left anchor on a random text": TEXT + "position = random|!anchor = bottom-left",
    "anchor and a random position on a path":
        ON_PATH + "image = one|!anchor = center|!position = random",
    "anchor on a path with a burst at the end":
        SPARKS + ON_PATH + "image = one|loop = once|on-end = burst sparks 3|!anchor = center",
    "step on a path of one cell": ON_MAP + "image = one|path = 1,1|!step = 70ms",
    "edge and area on a still text": TEXT + "!edge = remove|!area = 20, 10, 15x15",
    "edge on a still random text": TEXT + "position = random|area = 9, 9, 90x50|!edge = none",
    "edge and area on still sprites": SPRITE + "speed = 0|!edge = wrap|!area = 20, 10, 15x15",
    "edge and area on a wall":
        SPRITE + "position = 30, 0|!edge = wrap|!area = 0, 0, 15x15|"
        "[sprite ball]|image = one|velocity = 90, 5|collide = it",
    "area with edge = none": MOVING + "edge = none|!area = 20, 10, 15x15",
    "velocity with no sprites at the start": SPRITE + "count = 0|speed = 40|!velocity = 90, 50",
    "speed where no sprite can be added": SPRITE + "[sprite second]|image = one|max = 1|"
                                          "velocity = 90, 50|!speed = 40",
    "animation of one frame": SPRITE + "!frame-time = 30ms|!direction = reverse|!loop = off",
    "animation of one chosen frame": EMITTER + "image = strip|frames = 1|!frame-time = 30ms",
    "direction of one frame played once": SPRITE + "loop = once|!direction = pingpong",
    "life beyond the animation": EMITTER + "image = strip|loop = once|!life = 2s",
    "on-end where nothing ends": MOVING + "!on-end = add 3|!on-end = hide it",
    "on-end where nothing leaves": SPRITE + "!edge = remove|!on-end = hide it",
    "on-hit with no collide": MOVING + "count = 9|position = random|!on-hit = hide it",
    "collisions where nothing moves":
        SPRITE + "count = 30|position = random|!collide = it|!on-hit = hide it",
    "background and radius on a button with an image":
        ART + "[button it]|image = one|do = none|!background = red|!radius = 3",
    "font keys on a button with no text":
        ART + f"[button it]|image = one|do = none|!font = {FONT}|!font-size = 60|!color = red",
    "on-end on a tween that loops": FADE + "loop = on|time = 200ms|!on-end = hide it",
    "stagger with one layer": FADE + "!stagger = 300ms",
    "ease with no time": FADE + "time = 0|delay = 300ms|!ease = in-back",
    "a property that a later tween takes at once":
        FADE + "!tint = red -> blue|[tween later]|layer = it|tint = lime -> red|delay = 300ms",
    "none where there are no default keys": "[scene]|default-keys = off|[keys]|!q = none|" + MOVING,
}

HAS_EFFECT = {
    "direction on a gradient": "[box it]|color = red -> blue|!direction = up",
    "direction on a bar": "[var v]|value = 40|[box it]|fill = v|!direction = up",
    "pivot and filter on a turned sprite": SPRITE + "angle = 30|!pivot = left|!filter = nearest",
    "a pivot for a tween": SPRITE + "!pivot = left|[tween grow]|layer = it|scale = 1 -> 2",
    "a scene's filter on a scaled sprite": "[scene]|!filter = nearest|" + SPRITE + "scale = 2",
    "a container's filter on a scaled child":
        "[container box]|!filter = nearest|" + SPRITE + "parent = box|scale = 2",
    "a filter in a scaled container":
        "[container box]|scale = 1.5|pivot = 0, 0|" + SPRITE + "parent = box|!filter = nearest",
    "fit with a size": "[scene]|size = 50x50|!fit = cover|" + MOVING,
    "a scene's filter on the fit": "[scene]|size = 50x50|!filter = nearest|" + MOVING,
    "a scene's filter on an image": "[scene]|!filter = nearest|" + FULL + "[sprite it]|image=full",
    "a scene's filter on a map": "[scene]|!filter = nearest|" + MAP + "size = fill",
    "a scene's filter on a path":
        "[scene]|!filter = nearest|" + ART + "[map field]|"
        "file = plain.tmj|[sprite it]|image = strip|map = field|path = 0,0 1,0",
    "an image's filter on a path":
        "[image a]|file = one.png|!filter = nearest|" + ON_PATH + "image = a",
    "an image's size on a path and off it":
        "[image a]|file = one.png|!size = 7x7|" + ON_PATH
        + "image = a|[sprite b]|image = a|anchor = right",
    "a Tiled map's filter on a scaled object": "[map it]|file = scaled.tmj|!filter = nearest",
    "a Tiled map's filter on a rotated object": "[map it]|file = rotated.tmj|!filter = nearest",
    "anchor on a sprite that keeps its shape":
        FULL + "fit = contain|[sprite it]|image = full|!anchor = right",
    "anchor on a random text that gets two lines": TEXT + "position = random|!anchor = right",
    "area on a still random text": TEXT + "position = random|!area = 9, 9, 70x30",
    "area on still random sprites": SPRITE + "position = random|!area = 20, 10, 15x15",
    "area with edge = none on a text that is replaced":
        TEXT + "velocity = -60, 0|edge = none|!area = 0, 0, 50x50",
    "edge on sprites that are added": SPRITE + "velocity = 0, 0|speed = 200|!edge = wrap",
    "speed on sprites that are added": MOVING + "!speed = 40",
    "speed on those of --sprites": MOVING + "max = 1|!speed = 40",
    "frame-time as the life of one frame": SPRITE + "loop = once|!frame-time = 1s",
    "frame-time if one image has frames": ART + "[sprite it]|image = one, strip|!frame-time = 1s",
    "life within the animation": EMITTER + "image = strip|loop = once|!life = 150ms",
    "on-end by leaving": SPRITE + "velocity = 300, 0|edge = remove|!on-end = add",
    "on-hit by another group's collide":
        SPRITE + "position = 30, 0|!on-hit = hide it|"
        "[sprite ball]|image = one|velocity = 200, 5|collide = it",
    "background on a button": "[button it]|text = Go|do = none|!background = red",
    "radius on a button": "[button it]|text = Go|do = none|!radius = 0",
    "on-end on a tween that ends": FADE + "time = 200ms|!on-end = hide it",
    "a property of a tween that is started again":
        FADE + "!tint = red -> blue|[tween later]|layer = it|tint = lime -> red|time = 200ms|"
        "on-end = start fade",
    "a property from which a later tween starts":
        FADE + "!tint = red -> blue|[tween later]|layer = it|tint = -> lime",
    "font-size on an empty button with no image": "[button it]|text =|do = none|!font-size = 60",
}


def tiled_map(**properties):
    """Two cells of 20x20, and one object that shows the same tile."""
    return json.dumps({
        "orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 20, "tileheight": 20,
        "tilesets": [{"firstgid": 1, "image": "tile.png", "tilewidth": 20, "tileheight": 20,
                      "columns": 1, "tilecount": 1}],
        "layers": [{"type": "tilelayer", "width": 2, "height": 1, "data": [1, 1]},
                   {"type": "objectgroup", "objects": [
                       {"gid": 1, "x": 5, "y": 20, "width": 20, "height": 20, **properties}]}]})


@pytest.fixture(autouse=True)
def art(studio):
    """Noise, so that any change of frame, place or filter shows."""
    random = np.random.default_rng(1)
    for name, shape in ("one", (10, 10)), ("strip", (10, 30)), ("tile", (20, 20)):
        studio.save(f"{name}.png", Image.fromarray(random.integers(0, 256, (*shape, 3), np.uint8)))
    studio.write("0,1,2\n2,1,0\n", "field.csv")
    studio.write(tiled_map(), "plain.tmj")
    studio.write(tiled_map(width=31), "scaled.tmj")
    studio.write(tiled_map(rotation=30), "rotated.tmj")


def check(studio, scene):
    """The summary, and the line number and the key of each warning."""
    result = studio.run("check", studio.write(scene.replace("!", "").replace("|", "\n")))
    assert result.returncode == 0, result.stderr
    pattern = r'scene\.ini:(\d+): warning: "(.*)" has no effect, because .+; .*remove this line'
    return result.stdout, [re.fullmatch(pattern, line).groups()
                           for line in result.stderr.decode().splitlines()]


def without_marked_lines(scene):
    return "|".join(line for line in scene.split("|") if not line.startswith("!"))


def play(studio, scene):
    """On two screens, with --sprites, and with each action that a caller could aim at a layer."""
    path = studio.write(scene.replace("!", "").replace("|", "\n"))
    actions = []
    for kind, name in re.findall(r"\[(sprite|text|emitter|map|button) (\w+)\]", scene):
        actions += [f"700ms hide {name}", f"800ms show {name}"] + {
            "sprite": [f"200ms add {name} 4", f"500ms count {name} 0", f"600ms double {name}"],
            "text": [rf"300ms text {name} Two\nlonger lines"],
            "emitter": [f"300ms burst {name} 5"]}.get(kind, [])
    options = [path, "--refresh", 20, "--frames", 24, "-o", "-", *(f"--do={a}" for a in actions)]
    return [studio.output("render", *options, "--size", "120x80"),
            studio.output("render", *options, "--size", "90x140",
                          *(["--sprites", 3] if "[sprite" in scene else []))]


@pytest.mark.parametrize("case", NO_EFFECT)
def test_a_key_with_no_effect_draws_a_warning_and_changes_no_frame(studio, case):
    scene = NO_EFFECT[case]
    summary, warnings = check(studio, scene)
    assert summary.startswith(b"scene.ini: ok")
    assert warnings == [(str(number), line[1:].split(" =")[0])
                        for number, line in enumerate(scene.split("|"), 1) if line.startswith("!")]
    assert check(studio, without_marked_lines(scene))[1] == []
    assert play(studio, scene) == play(studio, without_marked_lines(scene))


@pytest.mark.parametrize("case", HAS_EFFECT)
def test_a_key_that_can_change_a_frame_draws_no_warning(studio, case):
    scene = HAS_EFFECT[case]
    assert check(studio, scene)[1] == []
    assert play(studio, scene) != play(studio, without_marked_lines(scene))


def test_a_warning_has_place_cause_and_cure_and_leaves_the_summary_as_it_is(studio):
    plain = studio.output("check", studio.write("[text a]\ntext = Hi\n"))
    result = studio.run("check", studio.write("[text a]\ntext = Hi\narea = 0, 0, 9x9\n"))
    assert (result.returncode, result.stdout) == (0, plain)
    assert result.stderr.decode() == (
        'scene.ini:3: warning: "area" has no effect, because the text does not move; '
        "give it a velocity, or remove this line\n")


def test_a_scale_with_a_decimal_comma_that_hides_its_layer_draws_a_warning(studio):
    text = "[text a]\ntext = Hi\nscale = 0,5\n"
    result = studio.run("check", studio.write(text))
    assert (result.returncode, result.stderr.decode()) == (
        0, "scene.ini:3: warning: the scale is 0 along one axis, so the layer is never drawn; "
        "write a fraction with a point, as in 0.5\n")
    unfolding = text + "[tween t]\nlayer = a\nscale = -> 1\n"
    assert studio.run("check", studio.write(unfolding)).stderr == b""


def test_a_scene_with_a_mistake_gets_no_warning_that_the_mistake_may_have_caused(studio):
    scene = studio.write("[text a]\nvelocity = fast\nedge = bounce\n")
    assert studio.refusal("check", scene).count("\n") == 1


@pytest.mark.parametrize("path", sorted((ROOT / "assets").rglob("*.ini")), ids=lambda p: p.name)
def test_no_shipped_scene_draws_a_warning(studio, path):
    assert b": ok" in studio.output("check", path)
