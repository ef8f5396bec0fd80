"""The INI file as people save it, and the keys of [scene] and [sprite]."""

import numpy as np
import pytest

from studio import box_of

CLEAN = """[scene]
size = 200x100
background = #336699
max-lag = 500ms

[image red]
file = art/a b.png

[sprite block]
image = red
position = 10, 20
velocity = 1.5, 1 px/frame
"""

SAVED = {
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "indented": CLEAN.replace("\n", "\n\t  "),
    "no-break spaces": CLEAN.replace(" = ", "\u00a0=\u00a0").replace(", ", ",\u00a0"),
    "upper case": CLEAN.upper().replace("ART/A B.PNG", "art/a b.png"),
    "quoted": CLEAN.replace("= art/a b.png", '= "art/a b.png"').replace("= red", "= 'red'"),
    "comments": CLEAN.replace("\n", " ; it's \"so\"\n# more\n; and more\n"),
    "spaced": CLEAN.replace("200x100", "200 x 100").replace("500ms", "0.5 s")
                   .replace("[image red]", "[ image  red ]"),
    "colons": CLEAN.replace(" = ", ": "),
    "settings in comments": CLEAN + "; count = 2\n#count: 3\n",
    "tight": CLEAN.replace(" = ", "=").replace(", ", ","),
    "backslashes": CLEAN.replace("art/", ".\\art\\"),
    "long lines": CLEAN.replace("art/", "./" * 600 + "art/") + ";" + "x" * 100000,
    "used before defined": CLEAN[CLEAN.index("[sprite"):] + CLEAN[:CLEAN.index("[sprite")],
    "other spellings": CLEAN.replace("#336699", "#369").replace("1.5,", "3/2 px/frame,"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_gives_the_same_picture(studio, form):
    studio.block("show/art/a b.png", (255, 0, 0))
    frame = studio.frame(studio.write(SAVED[form], "show/scene.ini"), "--frames", 11)
    expected = np.full((100, 200, 3), (0x33, 0x66, 0x99))
    expected[30:40, 25:35] = (255, 0, 0)
    assert np.array_equal(frame, expected)


@pytest.mark.parametrize("line, cause", [
    ("velocty = 1, 1", 'unknown key "velocty" in [sprite block]; did you mean "velocity"?'),
    ("image = red", "already set on line 7"),
    ("velocity = 1,5, 2", "with a point"),
    ("velocity = 1 px/s, 1 px/frame", "not a velocity"),
    ("count = 1,000", "no comma"),
    ("count = 10.000", "whole number"),
    ("count = 5 # five", "comment"),
    ("count = 2000001", "limit of 2000000"),
    ("count =", "missing"),
    ("speed = 3..1", "backwards"),
    ("edge = bonce", 'did you mean "bounce"'),
    ("just words", "KEY = VALUE"),
    ("= 3", "KEY = VALUE"),
    ("count ; was = 3", "KEY = VALUE"),
    ("[Sprite Block]", "from line 6"),
    ("[scene]", "repeated from line 1"),
    ("[spirte b]", 'did you mean "sprite"'),
    ("[sprite 9lives]", "starts with a letter"),
    ("[sprite b", "close it with ]"),
    ("[sprite b]", 'has no "image"'),
    ("\x1b[31m = 1", '"?[31m"'),
])
def test_a_mistake_gets_file_line_cause_and_cure(studio, line, cause):
    lines = studio.refusal("check", studio.sprite(line)).splitlines()
    assert any(text.startswith("scene.ini:8: ") and cause in text for text in lines), lines


@pytest.mark.parametrize("contents, start", [
    (b"[scene]\n; caf\xe9\n", "scene.ini:2: the file is not UTF-8"),
    ("[scene]\n".encode("utf-16"), "scene.ini:1: the file is UTF-16"),
    (b"", "scene.ini: the file is empty"),
    (b"hud = lag\n", "scene.ini:1: \"hud\" is in no section"),
    (b"[scene]\nmax-lag = 100", "scene.ini:2: max-lag: the time 100 has no unit"),
    (b"[scene]\nmax-lag = 0,5s", "scene.ini:2: max-lag: \"0,5s\""),
    (b"[scene]\nnew = 1\nversion = 2", "scene.ini:3: the scene has format version 2"),
    (b"[image a]\nfile = RED.png", "scene.ini:2: there is no file \"RED.png\"; letter case "
                                   "counts, so write \"red.png\""),
    (b"[image a]\nfile = .", "scene.ini:2: \".\" is a folder"),
])
def test_a_file_that_cannot_be_used_says_why(studio, contents, start):
    message = studio.refusal("check", studio.write(contents))
    assert message.startswith(start) and message.count("\n") == 1


def test_a_cut_off_picture_is_refused(studio):
    studio.write((studio.folder / "red.png").read_bytes()[:-20], "red.png")
    assert "red.png: the PNG is cut off" in studio.refusal("check", studio.sprite())


def test_check_lists_all_mistakes_in_line_order_and_render_the_first(studio):
    scene = studio.write("[sprite a]\nimage = nope\ncount = x\n[scene]\nbackground = bleu\n")
    lines = studio.refusal("check", scene).splitlines()
    assert [line.split(":")[1] for line in lines] == ["2", "3", "5"]
    assert studio.refusal("render", scene, "-o", "x.png").startswith(lines[0] + " (and 2 more")


def test_check_sums_up_a_good_scene(studio):
    summary = studio.output("check", studio.sprite("count = 3")).decode()
    assert summary.startswith("scene.ini: ok; 200x100, 1 layer, 3 sprites") and "MiB" in summary


@pytest.mark.parametrize("refresh", [50, 60, 144])
def test_pixels_a_second_do_not_depend_on_the_refresh_rate(studio, refresh):
    scene = studio.sprite("velocity = 33.3, -7")
    frame = studio.frame(scene, "--refresh", refresh, "--frames", 10 * refresh + 1)
    assert box_of(frame) == (380 - 333, 70, 10, 10)


def test_the_scenes_seed_holds_unless_the_option_overrides_it(studio):
    plain = studio.frame(studio.sprite("position = random"), "--seed", 7)
    scene = studio.sprite("position = random", scene="seed = 7")
    assert np.array_equal(studio.frame(scene), plain)
    assert not np.array_equal(studio.frame(scene, "--seed", 8), plain)


def test_translucent_pixels_blend_over_the_background(studio):
    studio.block("red.png", (200, 100, 0, 64))
    frame = studio.frame(studio.sprite(scene="background = CornflowerBlue"))
    exact = (np.array([200, 100, 0]) * 64 + np.array([100, 149, 237]) * 191) / 255
    assert abs(frame[0, 0] - exact).max() <= 1 and tuple(frame[50, 50]) == (100, 149, 237)


@pytest.mark.parametrize("folder", ["my show", "my show/"])
def test_a_folder_stands_for_its_scene_ini(studio, folder):
    studio.write("[scene]\nsize = 8x8", "my show/scene.ini")
    assert studio.report(folder)["scene"] == "my show/scene.ini"
    assert studio.output("check", folder).startswith(b"my show/scene.ini: ok")


def test_no_break_spaces_around_the_commas_of_a_list_are_spaces(studio):
    keys = "count = 2\nposition = random\n[sprite pair]\nimage = red , red\ncollide = block, pair"
    plain = studio.frame(studio.sprite(keys))
    keys = keys.replace(" , ", "\u00a0,\u00a0").replace(", ", ",\u00a0 \u00a0")
    assert np.array_equal(studio.frame(studio.sprite(keys)), plain)


@pytest.mark.parametrize("line", ["on-tap = add\u00a02", "count = 2\u00a0; two",
                                  "collide = block\u00a0block"])
def test_a_no_break_space_that_causes_a_mistake_is_named(studio, line):
    assert "no-break space" in studio.refusal("check", studio.sprite(line))
