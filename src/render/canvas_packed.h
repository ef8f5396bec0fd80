/* Composes a tile with few items from packed pictures (packed.h). See step 3 in tile.h. */
#pragma once

#include "render/canvas.h"

/*
 * Paints `count` blits, at most MAX_SPARSE_BLITS, over the background in `uncovered`. Those blocks
 * must be whole cache lines of RGB565. Returns false if the background is not one colour or a
 * grid, or a blit needs more than a copy or a key, or a picture is not packed.
 */
bool canvas_compose_packed(struct canvas *canvas, const struct blit *blits, size_t count,
                           block_set uncovered);
