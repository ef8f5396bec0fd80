/* A font, and its glyphs at any size. Lengths are in 64ths of a pixel, and y points down. */
#pragma once

#include "image/budget.h"

#define SUBPIXELS 64
#define MAX_FONT_SIZE 4096

struct font;

/* Opens a TTF, OTF or TTC file (its first face), or the built-in font if `path` is NULL. */
struct font *font_create(const char *path, struct budget *budget, struct error *error);
void font_destroy(struct font *font);

/* For messages: "the built-in font", or the path. */
const char *font_name(const struct font *font);

/* Returns 0 if the font has no glyph for this character. */
uint32_t font_glyph(const struct font *font, uint32_t character);

/* In whole pixels. */
struct line_metrics {
    int ascent, height;
};

/* Sets the em size, in pixels, for the calls below. */
bool font_set_size(struct font *font, int size, struct line_metrics *metrics, struct error *error);

struct glyph_metrics {
    int advance;
    struct rect ink; /* from the pen, on the baseline */
};

bool font_measure(struct font *font, uint32_t glyph, struct glyph_metrics *metrics,
                  struct error *error);
int font_kerning(const struct font *font, uint32_t left, uint32_t right);

/* Adds a glyph's coverage to the alpha of a bitmap. */
bool font_paint(struct font *font, uint32_t glyph, struct point pen, const struct bitmap *bitmap,
                struct error *error);
