/* Composes one tile at a time. Each thread has a canvas, which holds all its working memory. */
#pragma once

#include "base/surface.h"
#include "render/composition.h"
#include "render/kernels.h"
#include "render/mask_stack.h"
#include "render/packed_cache.h"

/*
 * If more items than this are visible in a tile, the rest are drawn without occluding each other.
 */
#define MAX_BLITS 768

/* The results of bins_find() that a canvas can hold. */
#define FOUND_PAGES 3

struct visible_item {
    uint32_t number; /* in the frame */
    block_set blocks;
};

/* How much the faster ways of drawing a tile have been used. */
struct canvas_totals {
    uint64_t packed_tiles; /* drawn from packed pictures */
    uint64_t sprite_bytes; /* written by sprite_row_draw() */
    uint64_t grid_bytes;   /* written by direct_grid_draw_row() */
};

struct canvas {
    /* Set by the owner. */
    const struct kernels *kernels;
    int thread;           /* its number in the pool */
    uint32_t *row_buffer; /* for scaler_paint() */

    const struct frame *frame;
    const struct bins *bins;
    struct rect rect;             /* the tile in the output, cut to the output's edges */
    int left, top, right, bottom; /* the box around the blocks to compose, cut in the same way */
    struct mask_stack masks;
    struct sampler *sampler;           /* set if the frame has transformed items */
    const struct placed_batch *summed; /* the joined batch whose sum is still to paint, or NULL */
    size_t blit_count;
    union {
        struct {
            struct blit blits[MAX_BLITS];
            struct visible_item visible[MAX_BLITS]; /* for each blit, if items are occluded */
        };
        _Alignas(LINE_BYTES) uint32_t rotated[TILE_WIDTH * TILE_STRIDE]; /* in store_rotated() */
        struct tile_pixels behind; /* in canvas_compose_crowd() */
    };
    uint16_t found[FOUND_PAGES][PAGE_ITEMS];
    struct coverage coverage;
    struct packed_cache *packed; /* set by the owner, from the first RGB565 surface on */
    struct canvas_totals totals;
    struct tile_pixels pixels;
};

/* Composes these blocks of the tile at `corner` into `pixels`. Other blocks are undefined. */
void canvas_compose(struct canvas *canvas, const struct composition *composition,
                    struct point corner, block_set blocks);

/*
 * As canvas_compose(), and returns where the blocks are. If they show only one opaque picture,
 * that is the picture itself, and nothing is copied.
 */
struct tile_source canvas_find_pixels(struct canvas *canvas, const struct composition *composition,
                                      struct point corner, block_set blocks);

/*
 * For an RGB565 surface, with blocks from store_widen(). Returns true if it composed them as a
 * packed tile, and then they lie wholly inside the output. Otherwise it sets `source` as
 * canvas_find_pixels() does.
 */
bool canvas_find_packed_pixels(struct canvas *canvas, const struct composition *composition,
                               struct point corner, block_set blocks, struct tile_source *source);
