/* Composes one tile at a time. A canvas is all that composing writes to. */
#pragma once

#include "base/surface.h"
#include "render/composition.h"
#include "render/kernels.h"

/* When more items than this show in a tile, those behind them no longer hide one another. */
#define MAX_STAMPS 1024

struct canvas {
    struct tile_pixels pixels;
    struct coverage coverage;

    /* Set by the owner. */
    const struct kernels *kernels;
    uint32_t *scratch; /* for scaler_paint() */

    const struct frame *frame;
    const struct bins *bins;
    struct rect place; /* of the tile, cut off at the output's edges */
    size_t stamp_count;
    struct stamp stamps[MAX_STAMPS]; /* from the front */
    uint16_t found[PAGE_ITEMS];
};

/* Gives these blocks of the tile with this corner the frame's pixels. The others get any. */
void canvas_compose(struct canvas *canvas, const struct composition *composition,
                    struct point corner, block_set blocks);

/* Copies composed blocks, in pairs, to their place in a surface. Returns the bytes written. */
size_t canvas_store(const struct canvas *canvas, const struct surface *surface, block_set blocks);
