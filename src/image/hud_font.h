/* A font of dots with just what the HUD spells. Each glyph brings its own dark backing. */
#pragma once

#include "base/picture.h"

#define HUD_GLYPH_COUNT 34

struct hud_font {
    struct picture *glyphs[HUD_GLYPH_COUNT];
    struct size cell;
};

/* `dot` is in pixels. False if memory ran out; finish the font either way. */
bool hud_font_init(struct hud_font *font, int dot);
void hud_font_finish(struct hud_font *font);

/* An index into the glyphs. What the font lacks is a space. */
int hud_font_glyph(char character);
