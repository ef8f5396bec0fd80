"""[table] in `check` and `render`."""

import json
import re

import numpy as np
import pytest

from studio import BLUE, GREEN, RED, ROOT, box_of

MENU = "Name,Price,Sold out\nTea,2.50,\nCake,4,yes\nSoup,007,\n"
STYLES = "[style red]\nbackground = #f00\n[style blue]\nbackground = #00f\n"


def table(studio, keys="", data=MENU, rest="", path="d"):
    """A scene of 400x200. Data that is not a text is written as JSON."""
    name = studio.write(*((data, "d.csv") if isinstance(data, str)
                          else (json.dumps(data), "d.json")))
    return studio.write(f"[table t]\ndata = {path}\n{keys}\n"
                        f"[scene]\nsize = 400x200\n[data d]\nfile = {name}\n{rest}\n")


def picture(studio, *arguments, **options):
    frame = studio.frame(table(studio, *arguments, **options))
    assert frame.any()
    return frame


def texts(studio, rows, aligns=("left", "left")):
    """What a table with GRID should look like, made of [text] layers."""
    return studio.frame(studio.write("[scene]\nsize = 400x200\n" + "".join(
        f"[text t{y}-{x}]\ntext = {text}\nposition = {200 * x + 10}, {40 * y}\nsize = 180x40\n"
        f"valign = center\nalign = {aligns[x]}\n"
        for y, row in enumerate(rows) for x, text in enumerate(row) if text), "texts.ini"))


GRID = "widths = 200, 50%\nrow-height = 40\npadding = 10\n"


@pytest.mark.parametrize("keys, data, rows", [
    ("columns = NAME, price", MENU, [("Tea", "2.50"), ("Cake", "4"), ("Soup", "007")]),
    ('columns = "{row.PRICE:.2} €, each", sold OUT\nrows = 2', MENU,
     [("2.50 €, each", ""), ("4.00 €, each", "yes")]),
    ("columns = name, price\nwhere = not row.price == 4", MENU, [("Tea", "2.50"), ("Soup", "007")]),
    ("", "a;b\n{d.count};x\\ny\n1e3", [("{d.count}", "x\\\\ny"), ("1e3", "")]),
    ("", [{"a": "x", "b": 1}, {"b": 2, "a": "y"}], [("x", "1"), ("y", "2")]),
    ("", [["x", True], ["y", None]], [("x", "true"), ("y", "")]),
    ('columns = to.city, "{row.via.*}"\nseparator = /', [{"to": {"city": "Ulm"}, "via": [1, 2]}],
     [("Ulm", "1/2")]),
], ids=["names", "texts", "where", "as typed", "records", "lists", "paths"])
def test_cells_look_like_texts_in_their_places(studio, keys, data, rows):
    assert np.array_equal(picture(studio, GRID + keys, data), texts(studio, rows))


def test_each_column_has_its_alignment(studio):
    drawn = picture(studio, GRID + "column-align = center, right", "a,b\nx,y")
    assert np.array_equal(drawn, texts(studio, [("x", "y")], ("center", "right")))


def test_a_variable_picks_the_list(studio):
    drawn = picture(studio, GRID, {"am": [["x", 1]], "pm": [["y", 2]]}, path="d.[half]",
                    rest="[var half]\nvalue = pm")
    assert np.array_equal(drawn, texts(studio, [("y", "2")]))


def test_the_header_has_the_files_names_or_the_given_titles(studio):
    keys = GRID + "columns = name, price\nheader = "
    named = picture(studio, keys + "on")
    assert np.array_equal(named, picture(studio, keys + "Name, Price"))
    assert not np.array_equal(named, picture(studio, keys + "name, price"))
    assert np.array_equal(named[40:], picture(studio, keys + "off")[:-40])


def test_stripes_and_the_first_style_that_holds_fill_their_rows(studio):
    frame = picture(studio, "size = 300x200\nrows = 4\nheader = on\nheader-style = blue\n"
                    "stripe = #0f0\nrow-style = row.name == Soup: red\n"
                    "row-style = row.price > 5: blue", rest=STYLES)
    assert [box_of(frame, colour) for colour in (BLUE, GREEN, RED)] == [
        (0, 0, 300, 40), (0, 80, 300, 40), (0, 120, 300, 40)]


@pytest.mark.parametrize("rest", ["", "[text p]\ntext = {t.page}\nanchor = bottom"])
def test_pages_do_not_depend_on_the_frame_rate_or_the_start(studio, rest):
    scene = table(studio, "rows = 1\npage-time = 500ms", rest=rest)
    pages = studio.frames(scene, "--refresh", 2, "--frames", 3)
    assert len({page.tobytes() for page in pages}) == 3
    for fps, start in (7, 0), (10, 3601):
        frames = studio.frames(scene, "--refresh", fps, "--frames", 15, "--start", f"{start}s")
        for i, frame in enumerate(frames):
            assert np.array_equal(frame, pages[(2 * start + 2 * i // fps) % 3])


def test_a_cell_that_cannot_be_drawn_is_empty_and_its_row_stays(studio):
    keys = GRID + "rows = 1\npage-time = 1s"
    scene = table(studio, keys, f"a,b\nold,1\n{'x' * 50001},2")
    result = studio.run("render", scene, "--refresh", 1, "--frames", 2, "-o", "-")
    assert result.stderr.decode().count("a cell of [table t]: the text is over the limit") == 1
    assert result.stdout.endswith(texts(studio, [("", "2")]).tobytes())


@pytest.mark.parametrize("keys, message", [
    ("columns = nme", 'columns: the data has no column "nme"; did you mean "Name"?'),
    ('columns = "{row.weight} g"', 'no column "weight"; it has Name, Price, Sold out'),
    ('columns = "{rw.name}"', "shows no value; write a cell as {row.COLUMN}"),
    ("widths = 1, 2\ncolumns = name", 'widths: this lists 2, and "columns" only 1'),
    ("widths = 60%, 60%", "they add up to 480 pixels, and the table has 400"),
    ("widths = wide", "is not pixels such as 200, a share such as 25%, or auto"),
    ("column-align = up", "is not one of left, center, right"),
    ("rows = 0", "is not a whole number from 1 to 500"),
    ("stripe = zebra", "is not on, off or a colour"),
    ("page-time = 0", "is not a time from 1ms, or off"),
    ("where = row.prize", 'where: the data has no column "prize"; did you mean "Price"?'),
    ("where = price > 3", 'there is no value "price"; write a cell as row.price'),
    ("row-style = row.price", "the condition has no colon after it"),
    ("row-style = row.price: dear", 'there is no style "dear"'),
])
def test_a_mistake_is_named_at_its_line(studio, keys, message):
    assert re.search(f"scene.ini:3: .*{re.escape(message)}",
                     studio.refusal("check", table(studio, keys)))


@pytest.mark.parametrize("path, data, message", [
    ("menu", MENU, 'there is no [data] section for "menu"'),
    ("d.csv", MENU, "give only the name of its [data] section"),
    ("d", {"trains": [[1]]}, "the file has one at the key trains"),
])
def test_data_that_is_no_list_of_rows_is_a_mistake(studio, path, data, message):
    assert message in studio.refusal("check", table(studio, data=data, path=path))


def test_the_manuals_example_marks_the_late_train_and_turns_its_page(studio):
    page = (ROOT / "docs/tables.md").read_text()
    studio.write(re.search(r"```csv\n(.*?)```", page, re.S)[1], "trains.csv")
    scene = studio.write(re.search(r"```ini\n(.*?)```", page, re.S)[1])
    late = (255, 96, 96)
    _, top, _, height = box_of(studio.frame(scene), late)
    assert 87 <= top < top + height <= 2 * 87
    assert box_of(studio.frame(scene, "--start", "10s"), late) is None


@pytest.mark.parametrize("where, rest", [
    ("t.pages == 1", ""),
    ("u.pages == 1", "[table u]\ndata = d\nrows = 1\nwhere = t.pages > 1")], ids=["one", "two"])
def test_pages_that_set_each_other_off_do_not_stop_the_clock(studio, where, rest):
    scene = table(studio, f"rows = 1\nwhere = {where}", rest=rest)
    result = studio.run("render", scene, "--size", "400x200", "--frames", 3, "-o", "out.png")
    assert result.returncode == 0
    assert [b"cut short" in line for line in result.stderr.splitlines()] == [True]
