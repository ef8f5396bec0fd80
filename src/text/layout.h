/* Lays a text out as lines of positioned glyphs. */
#pragma once

#include "text/text_render.h"

/* In 64ths of a pixel, from the start of its line's baseline. */
struct placed_glyph {
    uint32_t glyph;
    struct point pen;
    struct rect ink;
};

/* In whole pixels. */
struct text_line {
    size_t first, count; /* of the layout's glyphs */
    int width;
    struct rect ink; /* from the start of its baseline */
};

struct layout {
    ARRAY(struct placed_glyph) glyphs;
    ARRAY(struct text_line) lines;
    struct line_metrics metrics;
    struct size size;
};

/* Call layout_finish() even on failure. */
bool layout_init(struct layout *layout, const char *text, const struct text_style *style,
                 struct error *error);
void layout_finish(struct layout *layout);

/* The whole pixels that a rectangle in 64ths touches. */
struct rect pixels_touched(struct rect fine);
