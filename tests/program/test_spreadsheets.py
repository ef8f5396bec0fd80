"""Data as spreadsheets save it in other languages, and what `check` says about its use."""

import os
import re

import numpy as np
import pytest

from studio import ROOT

PRICES = "Artikel;Preis;Da\nSpray;3,5;ja\nTee;0,00;FALSCH\nWaage;1.299,00;WAHR\nZink\n"
NEWS = '{"notes": [{"text": "a"}, {"text": "b", "url": "c"}], "none": [], "shop": {"open": 1}}'
TITLED = 'Liste;;Stand: 2026\r\n\r\n"zwei\r\nZeilen";;\r\n;;\r\n' + PRICES
TABLE = "[table t]\ndata = d\n"


def scene(studio, rest, rows=PRICES):
    studio.write(rows, "d.csv")
    studio.write(NEWS, "news.json")
    return studio.write(f"[data news]\nfile = news.json\n[data d]\nfile = d.csv\n{rest}\n")


def answers(studio, path, *actions):
    doing = [word for action in actions for word in ("--do", f"0s {action}")]
    output = studio.output("render", path, "--size", "8x8", *doing, "-o", os.devnull)
    return output.decode().splitlines()


def warnings(studio, path):
    result = studio.run("check", path)
    assert result.returncode == 0, result.stderr
    return re.findall(r"warning: (.*)", (result.stdout + result.stderr).decode())


@pytest.mark.parametrize("cell, form, shown", [
    ("3,5", "", "3,5"), ("3,5", ":.2", "3,50"), ("-3,456", ":07.2", "-003,46"),
    ("3,5", ":.0", "4"), ("1.299,5", ":.2", "1.299,50"), ("999,999.995", ":.2", "1,000,000.00"),
    ("12.345.678,9", ":013.0", "00012.345.679"), ("1,299", ":.2", "1,30"),
    ("2,5 €", ":.2", "2,5 €"), ("31.12.2026", ":.2", "31.12.2026")])
def test_a_format_keeps_the_marks(studio, cell, form, shown):
    path = scene(studio, "", f"a;b\nx;{cell}\n")
    assert answers(studio, path, f"get d.x.b{form}") == [shown]


@pytest.mark.parametrize("condition, holds", [
    ("d.spray.preis < 5", True), ("d.spray.preis == 3.50", True), ("d.spray.preis > 3,49", True),
    ('d.spray.preis == "3,50"', False), ("d.tee.preis", False), ("d.tee.preis <= 0", True),
    ("d.waage.preis == 1299", True), ("d.tee.da", False), ("d.waage.da", True)])
def test_conditions(studio, condition, holds):
    path = scene(studio, "[var held]")
    assert answers(studio, path, f"if {condition}: inc held", "get held") == [str(int(holds))]


def test_each_word_for_false_in_the_manual_is_false(studio):
    listed = re.search(r"word for FALSE:(.*?)\.", (ROOT / "docs/data.md").read_text(), re.S)[1]
    words = re.findall(r"`(\w+)`", listed) + ["falsch", "Ложь", "WAHR"]
    actions = [action for word in words for action in (f"set v {word}", "if v: inc true")]
    assert len(words) > 10
    assert answers(studio, scene(studio, "[var v]\n[var true]"), *actions, "get true") == ["1"]


def test_inc_keeps_a_decimal_comma(studio):
    assert answers(studio, scene(studio, "[var v]\nvalue = 3,5"), "inc v", "get v") == ["4,5"]


@pytest.mark.parametrize("keys, cells, warning", [
    ("where = row.b < 5", "1;€7.50", '"€7.50" in the data is not a number'),
    ("where = row.b < 5", "12;1,299", '"1,299" in the data counts as a number with three'),
    ("where = row.b < 5", "3,5;1.299", '"1.299" in the data counts as a number with three'),
    ('columns = a, "{row.b:.2}"', "12;1,299", '"1,299" in the data counts'),
    ("where = row.b", "ja;nein;", '"nein" in the column b counts as true'),
    ("where = not row.b", "x;-", 'as in row.b == "x"'),
    ("where = row.b", "frei;belegt", 'both count as true; compare with one, as in row.b == "frei"'),
    ("where = row.b < 5", "3,5;1,299;", None), ("where = row.b < 5", "3.5;1.299", None),
    ("where = row.b < 09:30", "09:05;10:00", None), ("columns = a, b", "1,299;€7", None),
    ("where = row.b", "late;cancelled;", None), ("where = row.b", "WAHR;FALSCH", None),
    ("where = row.b", "1;2", None)])
def test_check_warns_of_cells_that_do_not_suit_their_use(studio, keys, cells, warning):
    rows = "a;b\n" + "".join(f"x;{cell}\n" for cell in cells.split(";"))
    found = warnings(studio, scene(studio, TABLE + keys, rows))
    assert [warning in line for line in found] == ([True] if warning else [])


@pytest.mark.parametrize("place", ["[text t]\ntext = {%s}", "[box b]\nwhen = %s == 1",
                                   "[keys]\na = emit {%s}", "[keys]\na = if %s == 1: quit"])
@pytest.mark.parametrize("path, warning", [
    ("news.note.*.text", 'no "note" on this path.* has notes, none, shop'),
    ("news.notes.*.txt", 'no "txt" on this path.* has text'),
    ("news.notes.text", 'no "text" on this path.* has a list'),
    ("news.shop.open.now", 'no "now" on this path.* has a single value'),
    ("d.0.Pries", 'no "Pries" on this path.* has Artikel, Preis, Da'),
    ("d.[i].Pries", 'no "Pries"'), ("d.Kaffee.Preis", 'no "Kaffee".* has Spray, Tee'),
    ("news.notes", "ends at a list"), ("d.0", "ends at a row.* one of Artikel, Preis, Da")])
def test_check_warns_of_a_path_that_gives_nothing(studio, place, path, warning):
    found, = warnings(studio, scene(studio, "[var i]\n" + place % path))
    assert re.search(warning, found)


def test_paths_that_give_a_value_or_may_later_get_no_warning(studio):
    assert warnings(studio, scene(studio, """[var i]
[text t]
text = {news.notes.*.url} {news.none.0.x} {d.9.Preis} {d.zink.Preis} {d.[i].Da} {d.count} {{d.x}
when = news.notes and {d.0}""")) == []


def test_the_manuals_ticker_shows_its_notes(studio):
    page = (ROOT / "docs/data.md").read_text()
    studio.write(re.search(r'```json\n(\{"notes".*?)```', page, re.S)[1], "news.json")
    ticker = re.search(r"```ini\n(\[data news\].*?)```", page, re.S)[1]
    typed = ticker.replace("{news.notes.*.text}", "Open late • Flu jabs")
    assert np.array_equal(studio.frame(studio.write(ticker)), studio.frame(studio.write(typed)))


@pytest.mark.parametrize("start", ["", "sep=;\r\n"])
def test_the_error_for_a_title_gives_the_row_of_the_header(studio, start):
    table = TABLE + "columns = Preis"
    assert "add header = 5 " in studio.refusal("check", scene(studio, table, start + TITLED))
    found, = warnings(studio, scene(studio, "[text t]\ntext = {d.0.Preis}", start + TITLED))
    assert "add header = 5 " in found
    path = scene(studio, f"header = 5\n{table}\n[data whole]\nfile = d.csv", start + TITLED)
    assert answers(studio, path, "get d.0.preis", "get d.count", "get whole.count") == [
        "3,5", "4", "6"]


@pytest.mark.parametrize("keys, cause", [
    ("header = 2", "row 2 is empty"), ("header = 99", "row 99 is empty"), ("header = 0", "100"),
    ("[data j]\nfile = news.json\nheader = 1", "a JSON file has no header row")])
def test_a_header_must_be_a_filled_row_of_a_csv_file(studio, keys, cause):
    assert cause in studio.refusal("check", scene(studio, keys, TITLED))


def test_get_takes_what_braces_take(studio):
    path = scene(studio, TABLE + "rows = 3\n[schedule open]\ndays = mon-sun")
    assert answers(studio, path, "get open", "get news.notes.*.text", "get {t.pages}") == [
        "1", "a • b", "2"]
    assert 'did you mean "open"' in studio.refusal("render", path, "--do", "0s get opn",
                                                   "-o", os.devnull)
