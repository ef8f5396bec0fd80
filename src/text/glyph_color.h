/* Colour glyphs: layers of shapes (COLR version 0), and pictures (CBDT, sbix). */
#pragma once

#include "text/glyph_shape.h"

bool glyph_is_color(const struct glyph_request *request);

/* As glyph_shape_box(). */
bool glyph_color_box(const struct glyph_request *request, struct rect *box, struct error *error);

/* Draws premultiplied colours into `colors`, which is clear and has the pixels of `box`. */
bool glyph_color_draw(const struct glyph_request *request, struct rect box, uint32_t *colors,
                      struct error *error);

/* Draws the glyph's silhouette, grown by the request's outline, likewise. */
bool glyph_color_draw_outline(const struct glyph_request *request, struct rect box,
                              uint8_t *coverage, struct error *error);
