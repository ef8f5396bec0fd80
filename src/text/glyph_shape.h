/* Glyphs that are curves: loads them, and turns them into coverage. */
#pragma once

#include "text/font_private.h"
#include "text/glyph.h"

/* Loading and hinting a glyph takes about as long as processing this many pixels. */
#define GLYPH_WORK 1024

/* The glyph's bounds in 64ths of a pixel, with no phase and no outline. */
bool glyph_shape_bounds(const struct glyph_request *request, struct rect *bounds,
                        struct error *error);

/* The whole pixels that the request's glyph touches. */
bool glyph_shape_box(const struct glyph_request *request, struct rect *box, struct error *error);

/* Adds the request's glyph to `coverage`, which has the pixels of `box`. */
bool glyph_shape_draw(const struct glyph_request *request, struct rect box, uint8_t *coverage,
                      struct error *error);

/* Fails if a glyph reaches too many 64ths from its pen to be drawn. */
bool glyph_check_extent(const struct font *font, int64_t extent, struct error *error);
