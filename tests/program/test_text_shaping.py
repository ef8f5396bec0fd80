"""Shaped text, against HarfBuzz's own hb-view."""

import io
import os
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageFilter

NOTO = "/usr/share/fonts/truetype/noto/Noto{}-Regular.ttf".format
DEJAVU = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
CJK = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"
EMOJI = "/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf"
SIZE = 109  # that of the emoji font's bitmaps
TOLERANCE = 0.1


def cropped(picture):
    return picture.crop(picture.convert("L").point(lambda level: level > 64).getbbox())


def ours(studio, font, text, keys=""):
    scene = studio.write(f"[scene]\nsize = 1200x300\n[text t]\nposition = 50, 50\nfont = {font}\n"
                         f"font-size = {SIZE}\ntext = {text}\n{keys}")
    return cropped(Image.fromarray(studio.frame(scene)))


def hb_view(font, text, *options):
    """HB_DRAW=0 draws with FreeType; otherwise tall marks are clipped."""
    png = subprocess.run(["hb-view", f"--font-size={SIZE}", "--margin=60", "--background=000000",
                          "--foreground=ffffff", "--output-format=png", *options, font, text],
                         env={**os.environ, "HB_DRAW": "0", "LC_ALL": "C.UTF-8"},
                         capture_output=True, check=True, timeout=60).stdout
    return cropped(Image.open(io.BytesIO(png)).convert("RGB"))


def difference(first, second):
    """The share of the ink that differs. Blurring allows for hb-view's whole-pixel positions."""
    size = max(first.width, second.width) + 8, max(first.height, second.height) + 8

    def blurred(picture, corner):
        canvas = Image.new("RGB", size)
        canvas.paste(picture, corner)
        return np.asarray(canvas.filter(ImageFilter.BoxBlur(2))).astype(int)

    reference = blurred(second, (4, 4))
    return min(abs(blurred(first, (x, y)) - reference).sum()
               for x in (3, 4, 5) for y in (3, 4, 5)) / reference.sum()


@pytest.mark.parametrize("font, text", [
    pytest.param(NOTO("Sans"), "AVATAR To", id="kerning"),
    pytest.param(NOTO("Serif"), "ffi fl fi", id="ligatures"),
    pytest.param(NOTO("Sans"), "o\u031b\u0309E\u0323\u0302i\u0308", id="decomposed"),
    pytest.param(NOTO("NaskhArabic"), "أهلًا وسهلًا", id="arabic"),
    pytest.param(NOTO("NaskhArabic"), "بەخێربێن", id="kurdish"),
    pytest.param(NOTO("SansDevanagari"), "हिन्दी प्रवेश", id="hindi"),
    pytest.param(NOTO("SansTamil"), "கொடு நுழை", id="tamil"),
    pytest.param(NOTO("SansThai"), "ที่นี่ปี่น้ำ", id="thai"),
    pytest.param(CJK, "カ\u3099イト\u3099、出口", id="japanese"),
    pytest.param(EMOJI, "👩🏽\u200d🚀🇯🇵", id="emoji")])
def test_a_script_looks_as_in_hb_view_and_unlike_unshaped_text(studio, font, text):
    drawn = ours(studio, font, text)
    assert difference(drawn, hb_view(font, text)) < TOLERANCE
    assert difference(drawn, hb_view(font, text, "--shapers=fallback")) > TOLERANCE


def test_hebrew_runs_right_to_left_among_digits_and_brackets(studio):
    """hb-view does not reorder, so it is given the characters in the order in which they show."""
    typed, seen = "שער 12 (קומה 345)", "(345 המוק) 12 רעש"
    drawn = ours(studio, DEJAVU, typed)
    assert difference(drawn, hb_view(DEJAVU, seen, "--direction=ltr")) < TOLERANCE
    assert difference(drawn, hb_view(DEJAVU, typed, "--direction=rtl")) > TOLERANCE


def test_the_language_selects_letter_forms(studio):
    drawn = ours(studio, CJK, "直骨", "lang = zh_CN")
    assert difference(drawn, hb_view(CJK, "直骨", "--language=zh-CN")) < TOLERANCE
    assert difference(drawn, hb_view(CJK, "直骨", "--language=ja")) > TOLERANCE
