/*
 * How a frame is drawn.
 *
 * The output is cut into tiles of 64x32 pixels, which fit the first-level cache, and a tile into
 * 64 blocks of 8x4. A line is 16 pixels of a row, and any set of a tile's blocks is one word:
 *
 *      bit  0  8 16 24 32 40 48 56         . . . . . . . .       . . . . . . . .
 *           1  9 17 25 33 41 49 57         . A A A . . . .       . A A A . . . .
 *           2 10 18 26 34 42 50 58         A A A A A . . .       A A A A A . . .
 *           3 11 19 27 35 43 51 59         A A A B B B . .       A A A a a B . .
 *           4 12 20 28 36 44 52 60         A A B B B B B .       A A a a a B B .
 *           5 13 21 29 37 45 53 61         . A B B B B B .       . A a a B B B .
 *           6 14 22 30 38 46 54 62         . . B B B B B .       . . B B B B B .
 *           7 15 23 31 39 47 55 63         . . . B B B . .       . . . B B B . .
 *
 *                a block set               B in front of A     A is drawn at `A`, and at
 *                                                              `a` only where B leaves a gap
 *
 *  1. Each item is compared with its partner in the previous frame (damage_tracker.h). If they
 *     differ, the blocks under both become stale in every surface (block_map.h).
 *  2. Each item is entered in the tiles that it touches, or in their rows and columns (bins.h).
 *     Solid cells that cover the scene are not: step 3 paints them as background (frame_grid.h).
 *  3. Each tile with stale blocks is composed on a canvas (canvas.h). Pictures are painted from
 *     back to front, in strips that are one line wide, and only in the rows where a strip is not
 *     clear (line_kernels_paint.h). With few items that is all: a few sprites need no list of
 *     blits (sprite_row.h), and a tile that shows just one opaque picture is not composed at all.
 *     With many items, or any mask or transform, there are two passes (canvas_occlusion.h):
 *     - Front to back, with one bit a pixel. A pixel is open until something opaque covers it. An
 *       item is visible in the blocks where it has pixels on open ones. This pass ends as soon as
 *       no pixel is open, however many items lie behind.
 *     - Back to front, with colours: first the background where pixels are still open, then each
 *       item in the box around its visible blocks. What is painted beyond those is painted over
 *       later, so the result is the same.
 *     Added and multiplied items close no pixels. The items of a draw_mask close pixels only for
 *     each other, except where it is opaque. They are painted in place, and then mixed with a copy
 *     of the blocks from before the first of them (mask_stack.h).
 *     With AVX2, a deep crowd of keyed pictures takes one pass, front to back (canvas_crowd.h).
 *     A transformed item is visible in the open blocks that its turned rectangle touches, and
 *     closes those that lie wholly inside an opaque picture. There it is sampled straight into the
 *     tile, and elsewhere into a scratch tile that is then blended (sampler.h). Its inverse
 *     transform (mapping.h) and its mipmap (mipmap.h) are found once, before step 1.
 *     A video frame is always such an item, and has no RGB pixels. The part that a tile samples is
 *     converted for that tile (video_patch.h), and at its own size straight into the tile.
 *  4. The stale blocks are copied to the surface once, in whole cache lines (store.h). Conversion
 *     to RGB565 happens here. So does rotation, in square cells of two blocks, in the cache. All
 *     earlier steps work upright and in XRGB (rotation.h), with one exception.
 *
 * The exception is a packed tile, for an upright RGB565 surface. If a tile has few items, and those
 * that show are only copied or keyed, over one colour, a grid or solid pictures, then no pixel
 * is computed from another. Step 3 then paints RGB565 copies of the pictures (packed_cache.h),
 * which gives the same result with half the bytes, and step 4 has nothing to convert
 * (canvas_packed.h).
 *
 * Whole tiles that show only a grid, a zoomed photo, a fade of two photos or a video frame skip
 * steps 3 and 4: their rows are computed straight into the surface (direct.h).
 *
 * Steps 3 and 4 only read the results of steps 1 and 2 (composition.h), and tiles are independent.
 * Threads therefore take rows of tiles in any order, and their number changes no pixel
 * (rasterizer.h). With many items, threads also share steps 1 and 2, 4096 items at a time.
 *
 * Up to two earlier passes run the same steps. Each produces a picture that is the background of
 * the next pass:
 *
 *      still batches --> backdrop --> other batches --> scene's picture --> overlay --> surface
 *                      (backdrop.h)                       (scaler.h)
 *
 * A backdrop is used only if it saves work, and a picture of the scene only if the scene is scaled.
 * Scaling is part of step 3, so every pixel reaches the surface from a canvas, in step 4.
 *
 * Each scene has these passes to itself (placed_scene.h). During a transition, step 3 composes the
 * tile for each scene and mixes the results (mixer.h), and then draws the overlay on top.
 *
 * Rotation in step 4 costs about as much as all other steps together. So a busy scene on a rotated
 * output is turned before step 1 where possible: its draw lists get turned positions and cached,
 * turned copies of their pictures. All steps then work in the surface's own coordinates, and step 4
 * rotates nothing (turned_view.h). The pixels are the same either way.
 */
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/rect.h"

enum {
    BLOCK_WIDTH = 8,
    BLOCK_HEIGHT = 4,
    BLOCK_PIXELS = BLOCK_WIDTH * BLOCK_HEIGHT,
    TILE_COLUMNS = 8, /* in blocks */
    TILE_ROWS = 8,
    TILE_BLOCKS = TILE_COLUMNS * TILE_ROWS,
    TILE_WIDTH = TILE_COLUMNS * BLOCK_WIDTH,
    TILE_HEIGHT = TILE_ROWS * BLOCK_HEIGHT,
    LINE_BYTES = 64,              /* of a cache line */
    LINE_WIDTH = 2 * BLOCK_WIDTH, /* XRGB pixels in a cache line */
    /* A cell, the unit of rotation, is an even block and the one below it. */
    CELL_SIDE = BLOCK_WIDTH,
};

/* With more items than this in a tile, it pays to find out which are hidden. */
#define MAX_SPARSE_BLITS 64

/* It also pays if those that can hide others cost more than keying this many pixels. */
#define MAX_SPARSE_COST (8 * TILE_WIDTH * TILE_HEIGHT)
#define BLEND_COST 3 /* of a blended pixel, in keyed ones */

typedef uint64_t block_set;

#define ALL_BLOCKS UINT64_MAX
#define TOP_BLOCKS UINT64_C(0x0101010101010101)
#define RIGHT_BLOCKS (UINT64_C(0xff) << (TILE_BLOCKS - TILE_ROWS))

/* A rectangle given by its edges, which is cheaper to clip. `right` and `bottom` are exclusive. */
struct box {
    int16_t left, top, right, bottom;
};

static inline int min_int(int a, int b)
{
    return a < b ? a : b;
}

static inline int max_int(int a, int b)
{
    return a > b ? a : b;
}

static inline bool box_is_empty(struct box box)
{
    return box.left >= box.right || box.top >= box.bottom;
}

static inline struct box box_of_rect(struct rect rect)
{
    if (rect_is_empty(rect))
        return (struct box){0};
    return (struct box){rect.x, rect.y, rect.x + rect.width, rect.y + rect.height};
}

/* An empty box that is the identity of box_union(). */
#define NO_BOX ((struct box){INT16_MAX, INT16_MAX, 0, 0})

static inline struct box box_union(struct box a, struct box b)
{
    return (struct box){min_int(a.left, b.left), min_int(a.top, b.top), max_int(a.right, b.right),
                        max_int(a.bottom, b.bottom)};
}

static inline struct box box_moved(struct box box, struct point by)
{
    return (struct box){box.left + by.x, box.top + by.y, box.right + by.x, box.bottom + by.y};
}

static inline uint64_t box_bits(struct box box)
{
    uint64_t bits;
    memcpy(&bits, &box, sizeof bits);
    return bits;
}

/* The number of columns and rows of tiles in an output. */
static inline struct size size_in_tiles(struct size output)
{
    return (struct size){(output.width + TILE_WIDTH - 1) / TILE_WIDTH,
                         (output.height + TILE_HEIGHT - 1) / TILE_HEIGHT};
}

/* Bits `first` to `last` of a word, both included. */
static inline uint64_t bit_range(unsigned first, unsigned last)
{
    return UINT64_MAX << first & UINT64_MAX >> (63 - last);
}

/* The blocks above each row of blocks. */
static const block_set rows_above[] = {0,
                                       0x01 * TOP_BLOCKS,
                                       0x03 * TOP_BLOCKS,
                                       0x07 * TOP_BLOCKS,
                                       0x0f * TOP_BLOCKS,
                                       0x1f * TOP_BLOCKS,
                                       0x3f * TOP_BLOCKS,
                                       0x7f * TOP_BLOCKS,
                                       ALL_BLOCKS};

/*
 * Returns the blocks that a box touches. The box is in tile coordinates, inside the tile and not
 * empty.
 */
static inline block_set blocks_under(struct box box)
{
    static const block_set columns_before[] = {
        0,          0xff,         0xffff,         0xffffff,
        0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff,
        ALL_BLOCKS};
    unsigned left = box.left, right = box.right + BLOCK_WIDTH - 1;
    unsigned top = box.top, bottom = box.bottom + BLOCK_HEIGHT - 1;
    return (rows_above[bottom / BLOCK_HEIGHT] ^ rows_above[top / BLOCK_HEIGHT]) &
           (columns_before[right / BLOCK_WIDTH] ^ columns_before[left / BLOCK_WIDTH]);
}

/* Returns the blocks that lie wholly in a box, which is in tile coordinates and inside the tile. */
static inline block_set blocks_inside(struct box box)
{
    struct box whole = {(box.left + BLOCK_WIDTH - 1) & -BLOCK_WIDTH,
                        (box.top + BLOCK_HEIGHT - 1) & -BLOCK_HEIGHT, box.right & -BLOCK_WIDTH,
                        box.bottom & -BLOCK_HEIGHT};
    return box_is_empty(whole) ? 0 : blocks_under(whole);
}

/* The number of the lowest bit of a word that has one. */
static inline unsigned lowest_bit(uint64_t word)
{
#if UINTPTR_MAX > UINT32_MAX
    return __builtin_ctzll(word);
#else
    /* Count each half separately, or GCC calls a libgcc function from every inner loop. */
    uint32_t low = word, high = word >> 32;
    return low ? __builtin_ctz(low) : 32 + __builtin_ctz(high);
#endif
}

/* Removes that bit, and returns its number. */
static inline unsigned take_lowest_bit(uint64_t *word)
{
    unsigned bit = lowest_bit(*word);
    *word &= *word - 1;
    return bit;
}

/* The top left pixel of a block, in its tile. */
static inline struct point block_corner(unsigned block)
{
    return (struct point){block / TILE_ROWS * BLOCK_WIDTH, block % TILE_ROWS * BLOCK_HEIGHT};
}

/* A bit for each row of blocks in which the set has any. */
static inline unsigned blocks_rows(block_set blocks)
{
    uint32_t rows = (uint32_t)blocks | (uint32_t)(blocks >> 32);
    rows |= rows >> 16;
    return (uint8_t)(rows | rows >> 8);
}

/* The bounding box of a set that is not empty, in tile coordinates. */
static inline struct box blocks_bounds(block_set blocks)
{
    unsigned rows = blocks_rows(blocks);
    return (struct box){lowest_bit(blocks) & -BLOCK_WIDTH, __builtin_ctz(rows) * BLOCK_HEIGHT,
                        ((63 - __builtin_clzll(blocks)) | (BLOCK_WIDTH - 1)) + 1,
                        (32 - __builtin_clz(rows)) * BLOCK_HEIGHT};
}
