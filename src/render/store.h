/* A composed tile's way into a surface: turned, converted and written once. */
#pragma once

#include "render/canvas.h"

/* Adds the blocks that share a cache line of the surface, or a cell that is turned, with these. */
block_set store_widen(block_set blocks, enum pixel_format format, int degrees);

/*
 * Copies composed blocks, as store_widen() gives them, to their place in a surface. The canvas's
 * frame is padded for this angle (rotation.h). Returns the bytes written.
 */
size_t store_canvas(struct canvas *canvas, const struct surface *surface, int degrees,
                    block_set blocks);
