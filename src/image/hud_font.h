/* A dot-matrix font with only the characters that the HUD uses. Each has a dark background. */
#pragma once

#include "base/picture.h"

#define HUD_GLYPH_COUNT 34

struct hud_font {
    struct picture *glyphs[HUD_GLYPH_COUNT];
    struct size cell;
};

/* `dot` is a dot's size in pixels. False if memory ran out; finish the font either way. */
bool hud_font_init(struct hud_font *font, int dot);
void hud_font_finish(struct hud_font *font);

/* Returns an index into `glyphs`. A character that the font lacks gives the space. */
int hud_font_glyph(char character);
