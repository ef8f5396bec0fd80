/* Composes one tile at a time. A canvas is all the working memory that a thread writes to. */
#pragma once

#include "base/surface.h"
#include "render/composition.h"
#include "render/kernels.h"

/* When more items than this show in a tile, those behind them no longer hide one another. */
#define MAX_BLITS 1024

/* A tile on its side takes the left halves of two, one above the other. */
#define ROTATED_TILES (TILE_WIDTH / TILE_HEIGHT)

struct canvas {
    struct tile_pixels pixels;
    struct tile_pixels rotated[ROTATED_TILES]; /* for store_canvas() */
    struct coverage coverage;

    /* Set by the owner. */
    const struct kernels *kernels;
    uint32_t *row_buffer; /* for scaler_paint() */

    const struct frame *frame;
    const struct bins *bins;
    struct rect rect; /* of the tile, cut off at the output's edges */
    size_t blit_count;
    struct blit blits[MAX_BLITS]; /* from the front */
    uint16_t found[PAGE_ITEMS];
};

/* Gives these blocks of the tile with this corner the frame's pixels. The others get any. */
void canvas_compose(struct canvas *canvas, const struct composition *composition,
                    struct point corner, block_set blocks);
