/* Composes one tile at a time. Each thread has a canvas, which holds all its working memory. */
#pragma once

#include "base/surface.h"
#include "render/composition.h"
#include "render/kernels.h"
#include "render/mask_stack.h"

/*
 * If more items than this are visible in a tile, the rest are drawn without occluding each other.
 */
#define MAX_BLITS 1024

/* A tile rotated by 90 degrees is 32x64, and is stored in the left halves of two tiles. */
#define ROTATED_TILES (TILE_WIDTH / TILE_HEIGHT)

struct canvas {
    struct tile_pixels pixels;
    union {
        struct tile_pixels scratch; /* in canvas_compose(), a source for kernels->blend[] */
        struct tile_pixels rotated[ROTATED_TILES]; /* in store_canvas() */
    };
    struct coverage coverage;

    /* Set by the owner. */
    const struct kernels *kernels;
    int thread;           /* its number in the pool */
    uint32_t *row_buffer; /* for scaler_paint() */

    const struct frame *frame;
    const struct bins *bins;
    struct rect rect; /* the tile in the output, cut to the output's edges */
    struct mask_stack masks;
    struct sampler *sampler;           /* set if the frame has transformed items */
    const struct placed_batch *summed; /* the joined batch whose sum is still to paint, or NULL */
    size_t blit_count;
    struct blit
        blits[MAX_BLITS]; /* from front to back; a transformed item has only `item` and `blocks` */
    uint16_t found[PAGE_ITEMS];
};

/* Composes these blocks of the tile at `corner` into `pixels`. Other blocks are undefined. */
void canvas_compose(struct canvas *canvas, const struct composition *composition,
                    struct point corner, block_set blocks);
