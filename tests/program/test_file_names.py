"""Names whose accents are composed differently from the file's, and names with a percent sign."""

import json
from unicodedata import normalize

import pytest

from studio import GREEN, RED, ROOT, box_of

either_way = pytest.mark.parametrize("stored, typed", [("NFD", "NFC"), ("NFC", "NFD")])


def shown(studio, file, frame=0):
    scene = studio.write(f"[image a]\nfile = {file}\n[sprite a]\nimage = a\nframes = {frame}\n")
    return studio.frame(scene, "--size", "10x10")


@either_way
@pytest.mark.parametrize("name", ["café.png", "Köln/été/a.png", "출구.png", "ガイド.png", "Việt.png",
                                  "é" * 40 + "50%discount.png"])
def test_a_picture_opens_however_its_accents_are_composed(studio, stored, typed, name):
    studio.block(normalize(stored, name), GREEN)
    assert (shown(studio, normalize(typed, name)) == GREEN).all()


def test_the_order_of_marks_above_and_below_plays_no_part(studio):
    studio.block("e\u0323\u0302.png", GREEN)
    assert (shown(studio, "e\u0302\u0323.png") == GREEN).all()


@pytest.mark.parametrize("form, colour", [("NFC", RED), ("NFD", GREEN)])
def test_a_file_with_exactly_the_name_wins(studio, form, colour):
    studio.block(normalize("NFC", "é.png"), RED)
    studio.block(normalize("NFD", "é.png"), GREEN)
    assert (shown(studio, normalize(form, "é.png")) == colour).all()


@either_way
def test_numbered_files_open_however_their_accents_are_composed(studio, stored, typed):
    studio.block(normalize(stored, "été/é1.png"), RED)
    studio.block(normalize(stored, "été/é2.png"), GREEN)
    assert (shown(studio, normalize(typed, "été/é%d.png"), 1) == GREEN).all()


@either_way
def test_the_files_that_a_sheet_names_open_too(studio, stored, typed):
    for stem, other, colour in (("é1", "é2", RED), ("é2", "é1", GREEN)):
        studio.block(normalize(stored, f"{stem}-ü.png"), colour)
        sheet = {"frames": [{"frame": dict(x=0, y=0, w=10, h=10)}],
                 "meta": {"image": normalize(typed, f"{stem}-ü.png"),
                          "related_multi_packs": [normalize(typed, f"{other}.json")]}}
        studio.write(json.dumps(sheet), normalize(stored, f"{stem}.json"))
    assert (shown(studio, normalize(typed, "é1.json"), 1) == GREEN).all()


@either_way
def test_a_map_and_the_files_that_it_names_open_too(studio, stored, typed):
    studio.block(normalize(stored, "é.png"), GREEN)
    for name, text in {
        "é.tsx": '<tileset tilewidth="10" tileheight="10"><image source="é.png"/></tileset>',
        "é.tmx": '<map width="1" height="1" tilewidth="10" tileheight="10">'
                 '<tileset firstgid="1" source="é.tsx"/>'
                 '<layer width="1" height="1"><data encoding="csv">1</data></layer></map>',
    }.items():
        studio.write(normalize(typed, text), normalize(stored, name))
    scene = studio.write(normalize(typed, "[map a]\nfile = é.tmx\n"))
    assert box_of(studio.frame(scene, "--size", "10x10"), GREEN) == (0, 0, 10, 10)


@either_way
def test_a_font_opens_however_its_accents_are_composed(studio, stored, typed):
    def drawn(font):
        return studio.frame(studio.write(f"[text a]\ntext = a\nfont = {font}\n"), "--size", "30x30")
    font = ROOT / "assets/builtin/sans.ttf"
    studio.write(font.read_bytes(), normalize(stored, "é.ttf"))
    assert drawn(font).any() and (drawn(normalize(typed, "é.ttf")) == drawn(font)).all()


@either_way
def test_on_the_command_line_the_error_names_the_accents(studio, stored, typed):
    studio.write("", normalize(stored, "café.ini"))
    assert "accents stored another way" in studio.refusal("check", normalize(typed, "café.ini"))


def test_a_name_in_another_case_as_well_is_suggested(studio):
    studio.block("E\u0301te\u0301.png", GREEN)
    scene = studio.write("[image a]\nfile = \u00e9t\u00e9.png\n")
    assert 'so write "E\u0301te\u0301.png"' in studio.refusal("check", scene)


def test_a_name_with_other_accents_is_another_name(studio):
    studio.block("cafe\u0300.png", GREEN)
    assert "check its name" in studio.refusal("check", studio.write("[image a]\nfile = café.png\n"))


@pytest.mark.parametrize("name", ["50%discount.png", "menu%d0%b0.png", "a%20b.png", "%d%d/a.png"])
def test_a_file_with_a_percent_sign_in_its_name_opens(studio, name):
    studio.block(name, GREEN)
    assert (shown(studio, name) == GREEN).all()
