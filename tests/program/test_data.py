"""[data] in `check` and `render`. The readers and the watching have unit tests."""

import os
import re

import numpy as np
import pytest

from studio import ROOT, box_of

DATA = "[data d]\nfile = d.{}\n"


def test_the_manuals_example_shows_its_cells(studio):
    page = (ROOT / "docs/data.md").read_text()
    studio.write(re.search(r"```csv\n(.*?)```", page, re.S)[1], "menu.csv")
    example = studio.write(re.search(r"```ini\n(.*?)```", page, re.S)[1])
    typed = studio.write("[text offer]\ntext = Tea for 2.50, one of 2 treats", "typed.ini")
    assert np.array_equal(studio.frame(example), studio.frame(typed))


@pytest.mark.parametrize("value, shown", [("true", True), ("false", False), ("null", False),
                                          ("0.00", False), ("0.01", True)])
def test_a_json_value_is_a_condition(studio, value, shown):
    studio.write(f'{{"open": {value}}}', "d.json")
    scene = studio.sprite("when = d.open", rest=DATA.format("json"))
    assert (box_of(studio.frame(scene)) is not None) == shown


@pytest.mark.parametrize("command", ["check", "render -o a.png"])
@pytest.mark.parametrize("make, cause", [
    (lambda path: None, 'there is no file "d.csv"'),
    (lambda path: path.write_text(""), "d.csv: the file is empty"),
    (os.mkfifo, '"d.csv" is a device or a pipe'),
], ids=["missing", "empty", "pipe"])
def test_a_bad_file_is_a_mistake_at_its_line(studio, command, make, cause):
    make(studio.folder / "d.csv")
    result = studio.run(*command.split(), studio.write(DATA.format("csv")))
    assert result.returncode == 2
    assert f"scene.ini:2: {cause}" in result.stderr.decode()


def test_a_report_does_not_overwrite_a_data_file(studio):
    studio.write("[1]", "d.json")
    result = studio.run("render", "-o", "a.png", "--report", "d.json",
                        studio.write(DATA.format("json")))
    assert result.returncode == 2 and (studio.folder / "d.json").read_text() == "[1]"
