/* Lays a text out as lines of positioned glyphs. */
#pragma once

#include "base/array.h"
#include "text/text_style.h"

struct placed_glyph {
    struct font *font;
    uint32_t glyph;
    struct point pen; /* in 64ths of a pixel, from its line's origin */
};

/* In whole pixels. */
struct text_line {
    size_t first, count; /* of the layout's glyphs, which go from left to right */
    int width;
    struct point origin; /* the left end of its baseline, from the top left of the box */
};

struct layout {
    ARRAY(struct placed_glyph) glyphs;
    ARRAY(struct text_line) lines;
    int font_size;    /* the style's, or less with OVERFLOW_SHRINK */
    struct size size; /* of the box */
    bool is_clipped;
    struct rect clip; /* cuts only at the sides of the box that the lines overflow */
};

/* Call layout_finish() even on failure. */
bool layout_init(struct layout *layout, const char *text, const struct text_style *style,
                 struct budget *budget, struct error *error);
void layout_finish(struct layout *layout);
