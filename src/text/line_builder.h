/* Makes a line of glyphs from any part of a paragraph. Lengths are in 64ths of a pixel. */
#pragma once

#include "text/shaper.h"

#define NO_SUFFIX 0

/* The place before a character, in the paragraph as it is shaped with no breaks. */
struct boundary {
    int64_t x;           /* the sum of the advances before it */
    size_t glyph;        /* the first glyph after it */
    bool starts_cluster; /* it is not inside a ligature */
    bool is_safe;        /* the glyphs stay the same if a line breaks here */
};

/* Glyphs of one direction, as indexes into the shaper's. */
struct glyph_run {
    size_t start, end;
    int8_t level;
};

struct line_builder {
    struct shaper shaper;
    struct boundary *boundaries; /* by the character's index in the text */
    size_t paragraph_glyph_count;

    /* The result of line_builder_build(). */
    ARRAY(struct glyph_run) runs; /* in the order of the characters */
    int64_t width;

    ARRAY(int8_t) levels;
    ARRAY(int) order; /* the result of line_builder_order(): indexes of runs, from left to right */
};

/* Shapes a paragraph, and sets its boundaries. */
bool line_builder_start_paragraph(struct line_builder *builder, struct span paragraph);

/* `suffix` is the text's `hyphen` or `ellipsis`, which is added at the end, or NO_SUFFIX. */
bool line_builder_build(struct line_builder *builder, struct span line, size_t suffix);

bool line_builder_order(struct line_builder *builder);

void line_builder_finish(struct line_builder *builder);
