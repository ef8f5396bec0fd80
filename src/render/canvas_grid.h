/*
 * Copies the cells of the grid that the canvas's frame has (frame_grid.h). In RGB565 they come from
 * the canvas's packed cache, and both functions return false if a cell has no copy there.
 * Some of the pixels may then have been written.
 */
#pragma once

#include "render/canvas.h"

#define MAX_GRID_RUN_WIDTH (8 * TILE_WIDTH)

/*
 * Paints the box around these blocks of the tile at `corner`. The scene must touch each of them.
 * Pixels outside the scene are undefined.
 */
bool canvas_paint_grid(struct canvas *canvas, struct tile_pixels *tile, struct point corner,
                       block_set blocks, enum pixel_format format);

/* Writes whole tiles of the scene, at most MAX_GRID_RUN_WIDTH wide, to an upright surface. */
bool canvas_store_grid(struct canvas *canvas, const struct surface *surface, struct rect run);
