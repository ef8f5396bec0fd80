"""[text] sections and the text action."""

import hashlib
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from studio import ROOT

DEJAVU = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
CANTARELL = Path("/usr/share/fonts/opentype/cantarell/Cantarell-Regular.otf")
BUILT_IN = ROOT / "assets/builtin/sans.ttf"


def sign(studio, keys, size="700x160"):
    return studio.write(f"[scene]\nsize = {size}\n[text sign]\n{keys}\n")


def shown(studio, keys, *arguments):
    return studio.frame(sign(studio, keys), *arguments)[:, :, 0].astype(int)


def ink(frame):
    """Left, top, right and bottom."""
    rows, columns = np.nonzero(frame)
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])


@pytest.mark.parametrize("font, text", [
    (BUILT_IN, "AVATAR To €3"), (DEJAVU, "AVATAR Ωж é"), (DEJAVU, "السلام عليكم"),
    (DEJAVU, "ab שלום 12"), (CANTARELL, "Hmn é")])
def test_letters_match_pillows(studio, font, text):
    ours = shown(studio, f"font = {font}\nfont-size = 90\ntext = {text}")
    picture = Image.new("L", (700, 160))
    ImageDraw.Draw(picture).text((0, 0), text, 255, ImageFont.truetype(str(font), 90))
    theirs = np.asarray(picture).astype(int)
    assert abs(ours - theirs).sum() < 0.2 * theirs.sum()  # Pillow hints, and keeps to whole pixels


def test_the_first_face_of_a_collection_is_used(studio, tmp_path):
    font = bytearray(DEJAVU.read_bytes())
    header = struct.pack(">4sIII", b"ttcf", 0x10000, 1, 16)
    for table in range(int.from_bytes(font[4:6], "big")):
        at = 12 + 16 * table + 8
        struct.pack_into(">I", font, at, struct.unpack_from(">I", font, at)[0] + len(header))
    (tmp_path / "family.ttc").write_bytes(header + font)
    assert (shown(studio, f"font = {tmp_path}/family.ttc\ntext = Open") ==
            shown(studio, f"font = {DEJAVU}\ntext = Open")).all()


def test_the_built_in_font_has_what_the_manual_says(studio):
    codes = [*range(0x21, 0x7f), *range(0xa0, 0x180), *range(0x410, 0x450)]
    text = "".join(map(chr, codes)) + "ЁёЄєІіЇїҐґ‘’“”„–—€•…←↑→↓★☆✓™"
    text += "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩαβγδεζηθικλμνξοπρςστυφχψωάέήίόύώΆΈΉΊΌΎΏ"
    studio.output("check", sign(studio, f"text = {text}"))


@pytest.mark.parametrize("typed, clean", [
    ("Cafe\u0301 i\u0308", "Café ï"), ("★\ufe0f a\u200db\u00ad", "★ ab"), ("a\u202fb\tc", "a b c")])
def test_text_as_people_paste_it_looks_like_clean_text(studio, typed, clean):
    assert (shown(studio, f"text = {typed}") == shown(studio, f"text = {clean}")).all()


def test_the_built_in_font_kerns_and_places_accents_as_in_the_first_release(studio):
    frame = studio.frame(sign(studio, "font-size = 61\ncolor = #fc3c\nanchor = center\n"
                                      "text = AVATAR мо\u0301ре L\u0304\u0301 q\u0327"))
    assert hashlib.sha256(frame.tobytes()).hexdigest()[:16] == "9d9932e18dc69c59"


def test_accents_stack_above_their_letter(studio):
    bare, one, two = (ink(shown(studio, f"font-size = 60\nposition = 0, 40\ntext = X{marks}"))
                      for marks in ("", "\u0304", "\u0304\u0301"))
    assert two[1] < one[1] < bare[1] and (two[[0, 2, 3]] == bare[[0, 2, 3]]).all()


def test_an_arabic_vowel_sits_on_the_doubling_sign_in_either_order(studio):
    first, second = (shown(studio, f"font = {DEJAVU}\nposition = 0, 40\ntext = س{marks}")
                     for marks in ("\u064e\u0651", "\u0651\u064e"))
    assert (first == second).all()


def test_missing_characters_are_named_with_the_cure_in_actions_too(studio):
    scene = sign(studio, "text = \u0378\n[timer t]\nafter = 1s\ndo = text sign \U0005abcd")
    cure = "set font = a file that has it"
    assert studio.refusal("check", scene).splitlines()[:2] == [
        f'scene.ini:4: no font has "\u0378" (U+0378); {cure}',
        f'scene.ini:7: no font has "\U0005abcd" (U+5ABCD); {cure}']


@pytest.mark.parametrize("keys, cause", [
    ("font = red.png\n[keys]\na = text sign b", "red.png is damaged, or is not a font"),
    ("font-size = 0", "from 1 to 4096"), ("text = " + "a" * 50001, "50000 characters"),
    ("font-size = 4096\ntext = " + "W" * 5000, "4194304 pixels"),
    ("font-size = 4096\ntext = " + "W" * 1000, "raise --max-memory")], ids=range(5))
def test_what_cannot_be_drawn_is_refused(studio, keys, cause):
    assert cause in studio.refusal("check", sign(studio, keys), "--max-memory", "100M")


def test_lines_align_by_the_anchor(studio):
    frame = shown(studio, r"text = HHHHHH\nH" "\nanchor = top-right")
    first, second = ink(frame[:29]), ink(frame[29:])
    assert abs(first[2] - second[2]) <= 1 and first[2] > 695 and second[0] > first[0] + 50


def test_colour_and_tint_multiply(studio):
    frame = studio.frame(sign(studio, "text = H\nfont-size = 99\ncolor = #ffff0080\ntint = cyan"))
    assert tuple(frame.max(axis=(0, 1))) == (0, 128, 0)


def test_new_words_are_anchored_afresh_and_none_clear_the_text(studio):
    keys = "anchor = center\ntext = "
    changed = shown(studio, keys + "old", "--do", '0s text sign "new words"')
    assert (changed == shown(studio, keys + "new words")).all()
    assert not shown(studio, keys + "old", "--do", "0s text sign").any()


def test_a_ticker_enters_again_after_new_words(studio):
    frame = shown(studio, "text = old\nvelocity = -100, 0", "--do", "5s text sign H",
                  "--start", "6s")
    assert (frame == shown(studio, "text = H\nposition = 600, 0")).all()


@pytest.mark.parametrize("edge", ["remove", "none"])
def test_a_ticker_may_pass_only_once(studio, edge):
    keys = f"text = H\nvelocity = 100, 0\nedge = {edge}"
    assert shown(studio, keys, "--start", "6s").any()
    assert not shown(studio, keys, "--start", "9s").any()
