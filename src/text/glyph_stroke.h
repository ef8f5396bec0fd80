/*
 * Draws the outline around a glyph: it covers each pixel within a distance of the glyph's edge.
 * FT_Stroker offsets the curves instead, which leaves holes where a dot or a loop is smaller than
 * the outline is wide.
 */
#pragma once

#include "text/font_private.h"
#include "text/glyph.h"

/* In pixels, from the top left corner of the coverage. */
struct stroke_point {
    double x, y;
};

struct stroke {
    const struct glyph_request *request; /* gives the width, and whether to antialias */
    struct size size;
    uint8_t *coverage;
    struct error *error;
};

/* Covers what is near a straight line, which may be one point. It fails if the load is cancelled.
 */
bool stroke_line(const struct stroke *stroke, struct stroke_point from, struct stroke_point to);

/* The same for each curve of a shape, whose origin is the bottom left corner of the coverage. */
bool stroke_shape(const struct stroke *stroke, FT_Outline *shape);
