/*
 * A font: one face of a file, in one weight and style. A font_library opens and owns it. Lengths
 * are in 64ths of a pixel unless they say otherwise, and y points down.
 */
#pragma once

#include <hb.h>

#include "image/budget.h"

#define SUBPIXELS 64
#define MAX_FONT_SIZE 4096
#define FONT_WEIGHT_NORMAL 400
#define FONT_WEIGHT_BOLD 700

struct font;

/* For messages: "the built-in font", or the path. */
const char *font_name(const struct font *font);
bool font_is_builtin(const struct font *font);

/* Whether the font has colour glyphs. */
bool font_has_color(const struct font *font);

/* Returns 0 if the font has no glyph for this character. */
uint32_t font_glyph(const struct font *font, uint32_t character);

/* In whole pixels. */
struct line_metrics {
    int ascent, height;
};

/* `size` is the em in pixels, here and below. */
bool font_line_metrics(struct font *font, int size, struct line_metrics *metrics,
                       struct error *error);

/* Scaled so that hb_shape() gives 64ths of a pixel. Valid until the next call for this font. */
hb_font_t *font_shaper(struct font *font, int size, struct error *error);
