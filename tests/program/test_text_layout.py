"""Boxes, line breaks, overflow, outlines and shadows."""

import numpy as np
import pytest

DEJAVU = "font = /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf\n"
EMOJI = "font = /usr/share/fonts/truetype/noto/NotoColorEmoji.ttf\n"
BUTTON = "button"
LINE = 29  # the built-in font's line height at the default size


def scene(studio, keys, kind="text", top=""):
    action = "do = pause" if kind == BUTTON else ""
    return studio.write(f"[scene]\nsize = 400x240\n{top}\n[{kind} t]\n{keys}\n{action}\n")


def shown(studio, keys, kind="text", top=""):
    return studio.frame(scene(studio, keys, kind, top))


def assert_same(studio, keys, other_keys, kind="text"):
    frame = shown(studio, keys, kind)
    assert frame.any() and (frame == shown(studio, other_keys, kind)).all()


@pytest.mark.parametrize("keys, width, typed, by_hand", [
    ("", 125, "one two three four", r"one two\nthree four"),
    ("", 90, "well-known", r"well-\nknown"),
    ("", 90, "go 10\u00a0km", r"go\n10 km"),
    ("", 90, "north\u200bwest", r"north\nwest"),
    ("", 120, "ex\u00adtra\u00adordinary", r"extra-\nordinary"),
    ("", 45, "HHHHH", r"HH\nHH\nH"),
    ("", 1, "X\u0304e\u0301 a", "X\u0304\\né\\na"),
    ("align = right\n", 90, "one      two     ", r"one\ntwo"),
    ("align = right\n", 20, "AVA", r"A\nV\nA"),  # no kerning is left over from across the break
    (DEJAVU, 140, "אבג דהו 12 זחט יכל", r"אבג דהו 12\nזחט יכל"),
    (EMOJI, 40, "🇯🇵🇩🇪👩🏽\u200d🚀", "🇯🇵\\n🇩🇪\\n👩🏽\u200d🚀")], ids=range(11))
def test_lines_break_where_a_person_would(studio, keys, width, typed, by_hand):
    placed = "position = 0, 0\nanchor = top-right\n" if "right" in keys else ""
    assert_same(studio, f'{keys}{placed}width = {width}\ntext = "{typed}"',
                f"{keys}{placed}text = {by_hand}")


@pytest.mark.parametrize("keys, same", [
    ("size = 400x240\nalign = right\nvalign = bottom", "anchor = bottom-right"),
    ("size = 100x100\nanchor = center\nalign = left", "position = 150, 70"),
    ("width = 100\nanchor = right", "anchor = right"),
    ("size = 100x129\nvalign = middle", "position = 0, 50"),
    ("line-height = 49", "position = 0, 10"), ("line-height = 200%", "line-height = 48px")])
def test_the_anchor_places_the_box_and_the_text_aligns_inside_it(studio, keys, same):
    assert_same(studio, f"text = Hi\n{keys}", f"text = Hi\n{same}")


def test_line_height_is_the_distance_between_lines(studio):
    frame = shown(studio, r"text = H\nH" "\nline-height = 50")
    assert frame[:50].any() and (frame[:50] == frame[50:100]).all()


def test_a_box_cuts_lines_below_it_but_no_outline_at_its_side(studio):
    keys = "text = HH HH HH\nposition = 20, 20\noutline = 6 red\n"
    whole, cut = shown(studio, keys + "width = 40"), shown(studio, keys + "size = 40x45")
    assert (cut[:65] == whole[:65]).all() and cut[:, :20].any()
    assert whole[65:].any() and not cut[65:].any()


@pytest.mark.parametrize("keys, typed, by_hand", [
    (f"size = 70x{2 * LINE}", "HH HH HHHHHH", r"HH\nHH…"),
    (f"size = 200x{LINE}", r"one\ntwo", "one…"), (f"size = 200x{LINE}", r"one\n ", "one"),
    (DEJAVU + "size = 100x30", "אבג דדדדדדדד", "אבג דד…")], ids=range(4))
def test_an_ellipsis_ends_the_last_line_that_fits(studio, keys, typed, by_hand):
    assert_same(studio, f"{keys}\noverflow = ellipsis\ntext = {typed}", f"{keys}\ntext = {by_hand}")


@pytest.mark.parametrize("width", range(90, 190, 19))
def test_an_ellipsis_does_not_cut_a_number_in_two(studio, width):
    keys = f"size = {width}x{LINE}\noverflow = ellipsis\n"
    assert_same(studio, keys + "text = Open 10:00-20:00 daily", "text = Open…")


@pytest.mark.parametrize("kind, keys, noted", [
    ("text", "size = 60x40", True), ("text", "size = 60x40\noverflow = clip", False),
    ("text", "size = 60x200", False), ("text", "width = 60", False),
    (BUTTON, "size = 90x200", True), (BUTTON, "size = 90x40\nwidth = 80", True),
    (BUTTON, "size = 90x200\nwidth = 80", False), (BUTTON, "", False)])
def test_check_points_out_words_that_are_cut_off(studio, kind, keys, noted):
    result = studio.run("check", scene(studio, f"text = one two three\n{keys}", kind))
    assert result.returncode == 0 and (b"is cut off" in result.stderr) == noted


def test_shrink_takes_the_largest_size_that_fits_and_never_enlarges(studio):
    keys = r"text = H\nH" "\nline-height = 100%\nsize = 300x101\n"
    assert_same(studio, keys + "overflow = shrink\nfont-size = 400", keys + "font-size = 50")
    assert_same(studio, keys + "overflow = shrink", keys)


def test_shrink_scales_a_line_height_in_pixels_only_if_no_size_fits(studio):
    def keys(size, height, box):
        return r"text = H\nH" f"\nfont-size = {size}\nline-height = {height}\nsize = {box}\n"

    assert_same(studio, keys(80, 100, "300x100") + "overflow = shrink", keys(40, 50, "300x100"))
    assert_same(studio, keys(80, 100, "300x200") + "overflow = shrink", keys(80, 100, "300x200"))


def test_shrink_keeps_a_word_whole(studio):
    frame = shown(studio, "text = HHHHHH\nsize = 100x240\nfont-size = 60\noverflow = shrink")
    assert frame[:, 90:100].any() and not frame[:, 100:].any() and not frame[LINE:].any()


def test_effects_lie_under_every_letter_of_every_line(studio):
    keys = r"text = HHH\nHHH" "\nfont-size = 60\nline-height = 50\nposition = 40, 40\n"
    letters = (shown(studio, keys) == 255).all(axis=2)
    frame = shown(studio, keys + "outline = 15 red\nshadow = -9, -9 blue")
    assert letters.any() and (frame[letters] == 255).all()
    assert (frame == (255, 0, 0)).all(axis=2).any() and (frame == (0, 0, 255)).all(axis=2).any()


def test_a_translucent_outline_is_even_and_does_not_show_through_the_letters(studio):
    keys = r"text = HHH\nHHH" "\nfont-size = 60\nline-height = 50\nposition = 40, 40\n"
    letters = (shown(studio, keys) == 255).all(axis=2)
    frame = shown(studio, keys + "color = #00ff0080\noutline = 15 #ff000080")
    assert (frame[letters] == (0, 128, 0)).all() and frame[:, :, 0].max() == 128


def test_a_wide_outline_covers_what_lies_within_its_width_of_the_letter(studio):
    frame = shown(studio, "text = 7\nfont-size = 40\nanchor = center\noutline = 90 red")
    rows, columns = np.indices(frame.shape[:2])
    distance = np.min([np.hypot(rows - y, columns - x)
                       for y, x in np.argwhere(frame[:, :, 1] > 127)], axis=0)
    assert (frame[distance < 89, 0] == 255).all() and not frame[distance > 92].any()


def test_a_shadow_is_the_text_moved(studio):
    assert_same(studio, "text = Hi\ncolor = transparent\nshadow = 30, 7 #ff000080",
                "text = Hi\ncolor = #ff000080\nposition = 30, 7")


def test_without_antialiasing_each_pixel_is_on_or_off(studio):
    assert set(np.unique(shown(studio, "text = Savoy\nantialias = off"))) == {0, 255}


def test_a_label_wraps_only_with_width_and_can_be_fitted_to_its_button(studio):
    keys = "size = 100x100\ntext = "
    assert_same(studio, keys + "HHH HHH\nwidth = 80", keys + r"HHH\nHHH", BUTTON)
    long, fitted = (shown(studio, f"{keys}HHHH HHHH\noverflow = {overflow}", BUTTON)[:, :, 0] > 150
                    for overflow in ("clip", "shrink"))
    assert long[35:65, 3:10].any() and not long[10:35, 10:90].any()
    assert fitted[35:65, 10:90].any() and not fitted[35:65, 3:10].any()


@pytest.mark.parametrize("effect", ["outline = 30 red", "shadow = -40, 30 red"])
def test_a_button_that_fits_its_label_has_room_for_the_labels_effects(studio, effect):
    keys = f"text = Hg\nanchor = center\n{effect}"
    label, text = ((shown(studio, keys, kind) == (255, 0, 0)).all(axis=2).sum()
                   for kind in (BUTTON, "text"))
    assert label == text > 0


def test_the_scenes_font_serves_texts_that_name_none(studio):
    frame = shown(studio, "text = Hi", top=DEJAVU)
    assert (frame == shown(studio, DEJAVU + "text = Hi")).all()
    assert (frame != shown(studio, "text = Hi")).any()


def test_live_text_with_many_missing_characters_does_not_flood_the_log(studio):
    missing = "".join(map(chr, range(0x50000, 0x50400)))
    result = studio.run("render", scene(studio, "text = old"), "--do", f"0s text t {missing}",
                        "-o", "warned.ppm")
    lines = result.stderr.splitlines()
    assert result.returncode == 0 and len(lines) == 21
    assert b"U+50013" in lines[-2] and b"any more get no warning" in lines[-1]


def test_live_text_shows_a_box_and_warns_once_for_each_missing_character(studio):
    path = scene(studio, "text = old\nwidth = 300")
    result = studio.run("render", path, "--do", "0s text t \u0378\u0378", "-o", "warned.ppm",
                        "--do", "0s text t new \u0378\uffff")
    assert result.returncode == 0
    assert [result.stderr.count(code) for code in (b"U+0378", b"U+FFFF")] == [1, 1]
    pixels = (studio.folder / "warned.ppm").read_bytes()[-400 * 240 * 3:]
    frame, words = np.frombuffer(pixels, np.uint8).reshape(240, 400, 3), shown(studio, "text = new")
    assert (frame[:, :48] == words[:, :48]).all() and frame[:, 52:].any()


@pytest.mark.parametrize("keys, message", [
    ("width = 9\nsize = 9x9", "keep one of the two"), ("outline = red", "such as 2 black"),
    ("shadow = 2 red", "such as 2, 3 black"), ("line-height = 1.5", "such as 120%"),
    ("font-weight = 50", "from 100 to 900"), ("lang = Japanese", "such as ja"),
    ("overflow = elipsis", 'did you mean "ellipsis"')])
def test_a_wrong_value_is_refused_with_a_right_one(studio, keys, message):
    assert message in studio.refusal("check", scene(studio, keys))


@pytest.mark.parametrize("keys, kind, top, key", [
    ("valign = middle", "text", "", "valign"), ("overflow = ellipsis", "text", "", "overflow"),
    ("overflow = shrink", BUTTON, "", "overflow"), (DEJAVU, "text", DEJAVU, "font")])
def test_a_key_with_no_effect_gets_a_warning(studio, keys, kind, top, key):
    result = studio.run("check", scene(studio, f"text = a\n{keys}", kind, top))
    assert f'"{key}" has no effect' in result.stderr.decode()
