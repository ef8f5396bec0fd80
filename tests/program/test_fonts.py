"""The font keys: files, installed families, fallback, weights, faces and colour glyphs."""

import os
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from font_builder import color_tables, tables_of, truetype, woff
from studio import BLUE, GREEN, RED, WHITE, box_of

FONTS = Path("/usr/share/fonts")
DEJAVU = FONTS / "truetype/dejavu/DejaVuSans.ttf"
NOTO = FONTS / "truetype/noto/NotoSans-Regular.ttf"
THAI = FONTS / "truetype/noto/NotoSansThai-Regular.ttf"
EMOJI = FONTS / "truetype/noto/NotoColorEmoji.ttf"
CJK = FONTS / "opentype/noto/NotoSansCJK-Regular.ttc"
INTER = FONTS / "truetype/inter-vf/Inter-roman.var.ttf"
SIZE = (400, 160)


def sign(studio, keys, text="Sale", size=100):
    return studio.write("[scene]\nsize = 400x160\n[text sign]\nanchor = top-left\n"
                        f"text = {text}\nfont-size = {size}\n{keys}\n")


def shown(studio, keys, text="Sale", size=100):
    return studio.frame(sign(studio, keys, text, size)).astype(int)


def pillows(font, text):
    picture = Image.new("RGB", SIZE)
    ImageDraw.Draw(picture).text((0, 0), text, WHITE, font, embedded_color=True)
    return np.asarray(picture).astype(int)


def difference(ours, theirs):
    return abs(ours - theirs).sum() / theirs.sum()


def installed(studio, keys, text="Sale", **options):
    """What check says after its first line."""
    first, *rest = studio.output("check", sign(studio, keys, text), **options).decode().splitlines()
    assert first.startswith("scene.ini: ok; ")
    return rest


def only_installed(studio, *files):
    """An environment in which fontconfig knows these fonts and no others."""
    (studio.folder / "fonts").mkdir()
    for file in files:
        (studio.folder / "fonts" / file.name).symlink_to(file)
    studio.write(f"<fontconfig><dir>{studio.folder}/fonts</dir>"
                 f"<cachedir>{studio.folder}/cache</cachedir></fontconfig>", "fonts.conf")
    return {**os.environ, "FONTCONFIG_FILE": str(studio.folder / "fonts.conf")}


@pytest.mark.parametrize("keys, file", [
    ("font = DejaVu Sans", DEJAVU), ('font = "dejavu sans" , serif,', DEJAVU),
    ("font = Noto Sans\nfont-weight = bold", NOTO.with_name("NotoSans-Bold.ttf")),
    ("font = Noto Sans\nfont-style = italic", NOTO.with_name("NotoSans-Italic.ttf"))])
def test_a_family_draws_as_the_file_of_its_weight_and_style(studio, keys, file):
    assert (shown(studio, keys) == shown(studio, f"font = {file}")).all()


def test_generic_names_give_different_installed_fonts(studio):
    names = ["sans-serif", "serif", "Monospace", "emoji"]
    assert len({installed(studio, f"font = {name}", "1")[0] for name in names}) == len(names)


def test_check_names_each_installed_font_once_and_no_file(studio):
    env = only_installed(studio, DEJAVU, THAI, EMOJI)
    prefix, folder = "scene.ini: uses the installed font", studio.folder / "fonts"
    assert installed(studio, "font = DejaVu Sans", "Exit ทางออก", env=env) == [
        f"{prefix} DejaVu Sans Book: {folder / DEJAVU.name}",
        f"{prefix} Noto Sans Thai Regular: {folder / THAI.name}"]
    assert installed(studio, f"font = {DEJAVU}, {THAI}", "Exit ทางออก", env=env) == []


def test_a_scene_that_needs_no_installed_font_does_not_start_fontconfig(studio):
    env = only_installed(studio, THAI)
    installed(studio, f"font = {NOTO}", "Sale ★", env=env)
    assert not (studio.folder / "cache").exists()
    installed(studio, f"font = {NOTO}", "ทาง", env=env)
    assert (studio.folder / "cache").exists()


@pytest.mark.parametrize("keys, text, message", [
    ("font = serif", "a", 'no file or installed font "serif"'), ("", "ทาง", "U+0E17")])
def test_without_a_configuration_no_font_is_installed(studio, keys, text, message):
    env = {**os.environ, "FONTCONFIG_FILE": str(studio.folder / "none.conf")}
    [line] = studio.refusal("check", sign(studio, keys, text), env=env).splitlines()
    assert message in line


@pytest.mark.parametrize("lang, region", [
    ("ja", "JP"), ("ko", "KR"), ("zh", "SC"), ("zh-Hans", "SC"), ("zh-Hant", "TC"),
    ("zh-TW", "TC"), ("ja-JP", "JP")])
def test_lang_chooses_among_han_fonts(studio, lang, region):
    [line] = installed(studio, f"lang = {lang}", "直")
    assert f"Noto Sans CJK {region} Regular" in line


@pytest.mark.parametrize("keys, message", [
    ("font = DejaVu Snas", 'font "DejaVu Snas"; did you mean "DejaVu Sans"?'),
    ("font = sans serif", 'did you mean "sans-serif"?'),
    ("font = DejaVu Sans, Qqqqqqqq", 'font "Qqqqqqqq"; install it'),
    ("font = serif, gone.TTF", 'there is no file "gone.TTF"; check its name'),
    ("font = art/gone", 'there is no file "art/gone"; check its name'),
    ("font = ,", "names no font"),
    (f"font = {CJK}\nfont-face = 40", "has no face 40; set font-face to one of: 0 (Noto Sans CJK"),
    (f"font = {DEJAVU}\nfont-face = 1", "one of: 0 (DejaVu Sans Book)"),
    ("font = DejaVu Sans\nfont-face = 1", "font-face needs")])
def test_a_font_that_is_not_there_is_named_with_a_cure(studio, keys, message):
    assert message in studio.refusal("check", sign(studio, keys))


@pytest.mark.parametrize("name", ["Sans, Book.ttf", "serif"])
def test_the_name_of_a_file_stays_that_file(studio, name):
    studio.write(NOTO.read_bytes(), name)
    assert (shown(studio, f"font = {name}") == shown(studio, f"font = {NOTO}")).all()


def test_font_face_chooses_in_the_collection_of_a_list(studio):
    ours = shown(studio, f"font = {CJK}, {THAI}\nfont-face = 2", "直骨")
    chinese, japanese = (pillows(ImageFont.truetype(str(CJK), 100, face), "直骨")
                         for face in (2, 0))
    assert difference(ours, chinese) < 0.2 < difference(ours, japanese)


@pytest.mark.parametrize("weight", [100, 700, 900])
def test_font_weight_sets_the_axis_of_a_variable_font(studio, weight):
    font = ImageFont.truetype(str(INTER), 100)
    font.set_variation_by_axes([weight])
    ours, theirs = shown(studio, f"font = {INTER}\nfont-weight = {weight}"), pillows(font, "Sale")
    assert ours.sum() == pytest.approx(theirs.sum(), rel=0.05)
    assert np.nonzero(ours)[1].max() == pytest.approx(np.nonzero(theirs)[1].max(), abs=2)


def test_a_variable_file_keeps_its_default_weight_unless_one_is_given(studio):
    axis, bold_by_default = (struct.pack(">4sii", b"wght", 100 << 16, default << 16)
                             for default in (400, 700))
    studio.write(INTER.read_bytes().replace(axis, bold_by_default), "own.ttf")
    default = shown(studio, f"font = {INTER}")
    assert (shown(studio, "font = own.ttf") == default).all()
    assert shown(studio, "font = own.ttf\nfont-weight = 400").sum() < 0.9 * default.sum()


@pytest.mark.parametrize("font", ["", f"font = {NOTO}"])
def test_a_font_with_no_bold_or_italic_is_thickened_or_slanted(studio, font):
    plain, bold, italic = (shown(studio, f"{font}\n{keys}", "llll")[:, :, 0]
                           for keys in ("", "font-weight = bold", "font-style = italic"))
    assert 1.25 < bold.sum() / plain.sum() < 1.7
    assert np.nonzero(bold)[1].max() - np.nonzero(plain)[1].max() == pytest.approx(14, abs=2)
    lean = np.nonzero(italic[45])[0][0] - np.nonzero(italic[85])[0][0]
    assert lean == pytest.approx(40 * np.tan(np.radians(12)), abs=1)


def test_a_bold_italic_file_is_not_thickened_or_slanted_again(studio):
    font = f"font = {NOTO.with_name('NotoSans-BoldItalic.ttf')}"
    assert (shown(studio, f"{font}\nfont-weight = 700\nfont-style = italic")
            == shown(studio, font)).all()


@pytest.mark.parametrize("text", ["A", "\uf041"])
def test_a_symbol_font_takes_plain_letters(studio, text):
    studio.write(truetype(tables_of([(100, 0, 600, 300)], 0xf041, symbol=True)), "signs.ttf")
    assert box_of(shown(studio, "font = signs.ttf", text), WHITE) == (10, 70, 50, 30)


def test_a_woff_file_draws_as_the_font_inside(studio):
    studio.write(woff(NOTO.read_bytes()), "web.woff")
    assert (shown(studio, "font = web.woff", "AVfi")
            == shown(studio, f"font = {NOTO}", "AVfi")).all()


def test_colour_layers_stack_and_may_take_the_texts_colour(studio):
    boxes = [None, (0, 0, 900, 900), (100, 100, 300, 300), (500, 500, 800, 800)]
    layers = color_tables(1, [(2, 0), (3, 0xffff), (4, 1)], [(*GREEN, 255), (*BLUE, 51)])
    studio.write(truetype(tables_of(boxes, ord("A")) | layers), "layers.ttf")
    frame = shown(studio, "font = layers.ttf\ncolor = #f00", "A")
    assert box_of(frame, GREEN) == (0, 10, 90, 90)
    assert box_of(frame, RED) == (10, 70, 20, 20)
    assert box_of(frame, (0, 204, 51)) == (50, 20, 30, 30)


def test_a_colour_glyph_that_cannot_be_drawn_falls_back_and_is_not_left_blank(studio):
    layers = color_tables(2, [(2, 0)], [(*GREEN, 255)])
    studio.write(truetype(tables_of([None, (0, 0, 900, 900)], ord("A")) | layers), "paints.ttf")
    assert shown(studio, "font = paints.ttf", "A").sum() == shown(studio, "", "A").sum()


@pytest.mark.parametrize("size", [20, 64, 109, 130])
def test_a_bitmap_emoji_is_scaled_with_its_metrics(studio, size):
    strike = Image.fromarray(pillows(ImageFont.truetype(str(EMOJI), 109), "☕🍓").astype(np.uint8))
    theirs = Image.new("RGB", SIZE)
    theirs.paste(strike.resize([round(side * size / 109) for side in SIZE], Image.BOX))
    ours = shown(studio, f"font = {EMOJI}", "☕🍓", size)
    assert difference(ours, np.asarray(theirs).astype(int)) < 0.04 + 5 / size


def test_a_style_after_a_family_is_answered_with_the_keys_for_it(studio):
    path = studio.write("[text t]\ntext = a\nfont = DejaVu Sans Bold")
    assert "write font = DejaVu Sans, and set font-weight" in studio.refusal("check", path)


def test_a_weight_may_be_given_by_its_name(studio):
    light, named, numbered = (
        studio.frame(studio.write(f"[scene]\nsize = 60x40\n[text t]\ntext = a\nfont = Inter\n"
                                  f"font-weight = {weight}"))
        for weight in ("light", "SemiBold", 600))
    assert (named == numbered).all() and (named != light).any()
