"""Variables, conditions and values in actions, as `render` and `check` show them."""

from studio import BLUE, RED, box_of

COUNTER = """
[var n]
on-change = if n >= 2: scene {name}.ini
on-change = move block {n}0, 0

[var name]
value = next
"""


def test_a_change_moves_a_layer_and_then_starts_the_scene_that_a_value_names(studio):
    studio.write("[scene]\nbackground = blue\n", "next.ini")
    scene = studio.sprite(rest=COUNTER)
    assert box_of(studio.frame(scene, "--do", "0s inc n"), RED)[:2] == (10, 0)
    frame = studio.frame(scene, "--do", "0s inc n 2", "--start", "1s")
    assert tuple(frame[0, 0][:3]) == BLUE[:3]


def test_a_callers_if_may_hold_an_effect(studio):
    other = studio.write("[scene]\nbackground = blue\n", "next.ini")
    scene = studio.sprite(rest=COUNTER)
    frames = [studio.frame(scene, "--do", f"0s if n == {n}: scene {other}", "--start", "1s")
              for n in (0, 1)]
    assert [tuple(frame[-1, -1][:3]) == BLUE[:3] for frame in frames] == [True, False]


def test_a_value_that_does_not_suit_is_logged_once_and_the_scene_plays_on(studio):
    scene = studio.write("[var name]\nvalue = ../x\n[var n]\n"
                         "[timer t]\nevery = 1s\ndo = scene {name}.ini\ndo = inc n\n")
    result = studio.run("render", scene, "--size", "8x8", "--start", "5s", "--do", "5s get n",
                        "-o", "out.png")
    assert (result.returncode, result.stdout) == (0, b"5\n")
    assert result.stderr.decode() == ('kmsprite: scene.ini:6: "scene" is skipped: the value "../x" '
                                      "would put /, \\ or .. into a path\n")


def test_check_follows_a_link_behind_an_if(studio):
    scene = studio.write("[var n]\non-change = if n: scene gone.ini\n")
    assert "gone.ini" in studio.refusal("check", scene)


def test_the_log_names_the_text_whose_words_are_too_long(studio):
    scene = studio.write(f"[var n]\nvalue = {'x' * 30000}\n[text Twice]\ntext = {{n}}{{n}}\n")
    result = studio.run("render", scene, "--size", "8x8", "-o", "out.png")
    assert result.returncode == 0
    assert result.stderr.startswith(b"kmsprite: [text Twice] keeps its old words: ")
