"""Slips that newcomers make, and what the program says of each."""

import json
import os

import pytest

VALUES = "[var n]\n[var best]\n[input code]\n[schedule lunch]\ntime = 11:00-14:00\n"
DATA = "[data d]\nfile = d.csv\n"
TABLE = DATA + "[table trains]\ndata = d\n"


def check_of_action(studio, action):
    result = studio.run("check", studio.write(f"[keys]\nkpplus = {action}\n{VALUES}"))
    assert result.returncode == 0
    return (result.stdout + result.stderr).decode()


@pytest.mark.parametrize("action, advice", [
    ("set best n", "write {n} for its value"),
    ("if n > 3: set best code", "write {code} for its value"),
    *((f"set n {value}", "count with inc or dec")
      for value in ["{n}+1", "{n} - 0.5", "{best}*2", "{n} + {best}", "n+1", "n - 1"]),
])
def test_check_warns_of_a_set_that_stores_a_name_or_a_sum(studio, action, advice):
    output = check_of_action(studio, action)
    assert "scene.ini:2: warning" in output and advice in output


@pytest.mark.parametrize("action", [
    "set best {n}", 'set best "n"', 'set n "{n}+1"', "set n lunch", "set n {n}/5", "set n -1",
    "set n {n}-{best}", "set n {n}1", "set n {n}+", "set n A-1", 'set n ""', "emit n"])
def test_check_accepts_a_set_that_is_meant_so(studio, action):
    assert "warning" not in check_of_action(studio, action)


def test_render_warns_of_each_action_after_the_last_frame(studio):
    result = studio.run("render", studio.sprite(), "--start", "1s", "-o", os.devnull,
                        "--report", "-",
                        "--do", "3s tap 9, 8", "--do", "1s add 1", "--do", "1.001s add 2")
    assert result.returncode == 0
    assert json.loads(result.stdout)["sprites"] == 2
    assert result.stderr.decode().splitlines() == [
        f"kmsprite: warning: --do '{entry}' comes after the last frame, and did not run; "
        "raise --start or --frames" for entry in ("1.001s add 2", "3s tap 9, 8")]


@pytest.mark.parametrize("accept, entered", [
    ("any", None), ("digits", "12"), ("alphanumeric", "1aB2")])
def test_an_input_ignores_what_it_does_not_accept(studio, accept, entered):
    scene = studio.write(f"[scene]\nsize = 16x9\n[var ticket]\n[input code]\naccept = {accept}\n"
                         "length = 4\non-enter = set ticket {code}\n")
    actions = ["key kpasterisk", "key kpenter", "key kp1", "type code .aßB2-", "key kpenter",
               "get ticket"]
    result = studio.run("render", scene, "-o", os.devnull, *(f"--do=0s {a}" for a in actions))
    assert result.stdout.decode().strip() == (entered or "*")


@pytest.mark.parametrize("scene, advice", [
    ("[clock c]\nformat = %A\nlocale = xx_XX.UTF-8",
     "xx_XX.UTF-8 is not installed; install the package locales-all"),
    ("[keys]\nkp+ = quit", 'did you mean "kpplus"?'),
    ("[keys]\nKP* = quit", 'did you mean "kpasterisk"?'),
    ("[keys]\nbtn_sooth = quit", 'did you mean "BTN_SOUTH"?'),
    ("[slideshow s]\nfolder = .", 'takes its folder as "files"'),
    ("[text t]\ntext = a\nvelocity = -120", "X, Y"),
    (TABLE + "[keys]\na = next d", '"d" is a [data]; name a [slideshow] or a [table]'),
    (TABLE + "[keys]\na = next train", 'did you mean "trains"?'),
    (TABLE + "[keys]\na = previous x", 'there is no slideshow or table "x"'),
    (DATA + "[keys]\na = hide d", '"d" is a [data]; name a layer'),
    (TABLE + "columns = a, b\nheader = onn", '"onn" is not on, off or a list of titles'),
])
def test_a_mistake_gets_advice_that_cures_it(studio, scene, advice):
    studio.write("a,b\n1,2\n", "d.csv")
    assert advice in studio.refusal("check", studio.write(scene))


def test_a_table_of_one_column_takes_one_title(studio):
    studio.write("a,b\n1,2\n", "d.csv")
    assert b": ok" in studio.output("check", studio.write(TABLE + "columns = a\nheader = Town"))
