/* Turns runs of characters into glyphs with HarfBuzz. Lengths are in 64ths of a pixel. */
#pragma once

#include "base/array.h"
#include "text/itemize.h"

struct shaped_glyph {
    struct font *font;
    uint32_t glyph;
    uint32_t character; /* the index of the first character of its cluster */
    int advance;
    struct point offset;
    bool unsafe_to_break; /* a line that breaks before its cluster must be shaped again */
};

struct shaper {
    const struct itemized_text *text;
    const struct text_style *style;
    int size; /* replaces the style's */
    struct budget *budget;
    struct error *error;

    hb_buffer_t *buffer; /* NULL until the first run */
    ARRAY(struct shaped_glyph) glyphs;
};

/* Appends the glyphs of one run to `glyphs`, in the order of its characters. */
bool shape_run(struct shaper *shaper, struct span run);

void shaper_finish(struct shaper *shaper);
