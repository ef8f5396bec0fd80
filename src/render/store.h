/* Writes a composed tile to a surface, with rotation and conversion to the pixel format. */
#pragma once

#include "render/canvas.h"

/* Widens a set of blocks to whole cache lines of the surface and, if rotated, to whole cells. */
block_set store_widen(block_set blocks, enum pixel_format format, int degrees);

/*
 * Copies composed blocks to a surface. `blocks` must come from store_widen(), and the canvas's
 * frame must be padded for this angle (rotation.h). Returns the bytes written.
 */
size_t store_canvas(struct canvas *canvas, const struct surface *surface, int degrees,
                    block_set blocks);
