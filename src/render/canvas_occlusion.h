/*
 * Composes a tile in two passes, so that what opaque pixels hide is not painted. This handles any
 * number of items, masks and transforms. See step 3 in tile.h.
 */
#pragma once

#include "render/canvas.h"

/* The canvas must be at the tile. */
void canvas_compose_occluded(struct canvas *canvas, const struct composition *composition,
                             block_set blocks);
