"""The cookbook's menu board, on a copy that `kmsprite new` makes."""

import select
import subprocess
from itertools import islice

import numpy as np
import pytest

# As a spreadsheet saves it where the decimal mark is a comma.
CSV = "\ufeff" + "\r\n".join([
    "Our menu;;;;;",
    "ITEM;Details;Price;breakfast;Lunch;Sold Out",
    "Crêpe;\"Sugar; lemon\";4,50 €;x;;",
    "Bagel;Toasted;3,00 €;X;;x",
    ";;;;;",
    "Soup;Of the day;6,20 €;;yes;yes",
    "Pie;With peas;9,80 €;no;Yes;Yes",
    "Tea;A pot;2,00 €;x;x;no",
    ""])
BREAKFAST = [("Crêpe", "Sugar; lemon", "4,50 €", False), ("Bagel", "Toasted", "3,00 €", True),
             ("Tea", "A pot", "2,00 €", False)]
LUNCH = [("Soup", "Of the day", "6,20 €", True), ("Pie", "With peas", "9,80 €", True),
         ("Tea", "A pot", "2,00 €", False)]
SIZE = "--size", "960x540"
LIST, HEADING, NOTE = np.s_[:, 340:], np.s_[70:150, :340], np.s_[455:, :340]


@pytest.fixture
def board(studio):
    """Gives the frames from a time of day on."""
    folder = studio.new("menu")
    (folder / "menu.csv").write_bytes(CSV.encode())
    return lambda time, *options: studio.frames(folder, *SIZE, "--zone", "UTC",
                                                "--now", f"2030-01-07 {time}", *options)


def typed(studio, meal, rows):
    """The board's heading and list, made of plain texts."""
    scene = ("[scene]\nsize = 1920x1080\nbackground = #faf5ea\n"
             "[box panel]\nsize = 680x1080\ncolor = #1f4a3c -> #143329\ndirection = down\n"
             f"[text meal]\ntext = {meal}\nfont-size = 116\nfont-weight = bold\ncolor = #faf5ea\n"
             "anchor = top\nwidth = 620\nposition = -620, 150\n")
    for row, (item, details, price, sold_out) in enumerate(rows):
        dark, light = ("#b5ae9c", "#b5ae9c") if sold_out else ("#1c352c", "#6b6553")
        for column, (text, x, y, size, weight, colour, align) in enumerate([
                (item, 784, 4, 48, 600, dark, "left"),
                (price, 1216, 4, 48, 600, dark, "right"),
                (details, 784, 92, 30, 400, light, "left"),
                ("SOLD OUT" * sold_out, 1465, -1, 30, 700, "#c2402a", "left")]):
            scene += (f"[text t{row}{column}]\ntext = \"{text}\"\nposition = {x}, {y + 134 * row}\n"
                      f"size = 600x134\nvalign = bottom\nalign = {align}\nfont-size = {size}\n"
                      f"line-height = {'134' if text == details else '105%'}\n"
                      f"font-weight = {weight}\ncolor = {colour}\n")
    return studio.frame(studio.write(scene, "typed.ini"), *SIZE)


def test_breakfast_gives_way_to_lunch_at_11_and_sold_out_items_are_marked(studio, board):
    before, after = board("10:59:59", "--refresh", 1, "--frames", 2)
    after_power_cut, = board("11:30")
    breakfast, lunch = typed(studio, "Breakfast", BREAKFAST), typed(studio, "Lunch", LUNCH)
    for part in LIST, HEADING:
        assert np.array_equal(before[part], breakfast[part])
        assert np.array_equal(after[part], lunch[part])
    assert np.array_equal(after_power_cut, after)


def test_each_save_shows_and_a_broken_one_changes_nothing(studio):
    folder = studio.new("menu")
    with studio.playing(folder, *SIZE, "--zone", "UTC", "--now", "2030-01-07 12:00",
                        "--frames", 100_000, stderr=subprocess.PIPE) as (player, frames):
        lunch = typed(studio, "Lunch", LUNCH)[LIST]
        assert not np.array_equal(next(frames)[LIST], lunch)
        (folder / "menu.csv").write_bytes(CSV.encode())
        assert any(np.array_equal(frame[LIST], lunch) for frame in frames)

        (folder / "menu.csv").write_bytes(CSV.encode("cp1252", "ignore"))
        while not select.select([player.stderr], [], [], 0)[0]:
            assert np.array_equal(next(frames)[LIST], lunch)
        assert b'save the file as "CSV UTF-8"' in player.stderr.readline()
        assert all(np.array_equal(frame[LIST], lunch) for frame in islice(frames, 5))


def test_the_screen_is_dark_from_the_evening_until_breakfast(board):
    evening, night = board("21:59:59", "--refresh", "1/22", "--frames", 2)
    dawn, morning = board("21:59:59", "--start", "9h", "--refresh", 1, "--frames", 2)
    assert np.array_equal(evening, board("12:00")[0])
    assert not night.any() and not dawn.any()
    assert np.array_equal(morning, board("08:00")[0])


def test_at_night_it_says_why_it_turns_off_and_a_key_wakes_it_for_a_while(board):
    notice, dark, woken, dark_again = board("23:00", "--refresh", "1/21", "--frames", 4,
                                            "--do", "40s key a")
    by_day, = board("12:00")
    assert np.array_equal(notice[LIST], by_day[LIST])
    # Only the notice is in pure white.
    assert (notice[NOTE] == 255).all(axis=2).any() and not (by_day[NOTE] == 255).all(axis=2).any()
    assert not dark.any() and not dark_again.any()
    assert np.array_equal(woken, notice)


def test_long_words_shrink_to_stay_on_the_panel_and_on_one_line(studio):
    scene = studio.new("menu") / "scene.ini"
    options = scene, *SIZE, "--zone", "UTC", "--now", "2030-01-07 09:00"
    before = studio.frame(*options)
    scene.write_text(scene.read_text()
                     .replace("THE CORNER KITCHEN", "BÄCKEREI UND KONDITOREI MÜLLER-LÜDENSCHEIDT")
                     .replace("text = Breakfast\n", "text = Frühstückskarte\n")
                     .replace("SOLD OUT", "AUSVERKAUFT"))
    changed = (studio.frame(*options) != before).any(axis=2)
    on_panel = np.flatnonzero(changed[:, :400].any(axis=0))
    assert 15 <= on_panel.min() and on_panel.max() < 325
    assert np.ptp(np.flatnonzero(changed[:, 400:].any(axis=1))) < 18
