/* Glyphs that are curves: loads them, and turns them into coverage. */
#pragma once

#include "text/font_private.h"
#include "text/glyph.h"

/* Loading and hinting a glyph takes about as long as processing this many pixels. */
#define GLYPH_WORK 1024

/* The bounds of the request's glyph, in 64ths from the pen, without phase and outline. */
bool glyph_shape_bounds(const struct glyph_request *request, struct rect *bounds,
                        struct error *error);

/* Draws the request's glyph into `coverage`, which is clear and has the pixels of `box`. */
bool glyph_shape_draw(const struct glyph_request *request, struct rect box, uint8_t *coverage,
                      struct error *error);

/* Fails if a glyph reaches too many 64ths from its pen to be drawn. */
bool glyph_check_extent(const struct font *font, int64_t extent, struct error *error);
