/* The pixels of one tile, as they are composed in the cache. */
#pragma once

#include <stddef.h>

#include "render/tile.h"

/* A margin of one line lies before each row and after it. Painting may spill into it. */
enum {
    TILE_STRIDE = TILE_WIDTH + LINE_WIDTH,
    CELL_LAST_ROW = (CELL_SIDE - 1) * TILE_STRIDE, /* in pixels from a cell's first */
};

struct tile_pixels {
    _Alignas(LINE_BYTES) uint32_t memory[LINE_WIDTH + TILE_HEIGHT * TILE_STRIDE];
};

/* The address of a pixel, which may be in a margin. Like strchr(), it drops `const`. */
static inline uint32_t *tile_pixel(const struct tile_pixels *tile, int x, int y)
{
    return (uint32_t *)tile->memory + (LINE_WIDTH + y * TILE_STRIDE + x);
}

/* The first of the BLOCK_WIDTH pixels in row `y` of a block. */
static inline uint32_t *block_row(const struct tile_pixels *tile, unsigned block, int y)
{
    struct point corner = block_corner(block);
    return tile_pixel(tile, corner.x, corner.y) + (ptrdiff_t)y * TILE_STRIDE;
}

/* Sets the pixels of these blocks that lie outside `box`, which is inside the tile. */
static inline void tile_fill_outside(struct tile_pixels *tile, block_set blocks, struct box box,
                                     uint32_t pixel)
{
    for (blocks &= ~blocks_inside(box); blocks;) {
        struct point at = block_corner(take_lowest_bit(&blocks));
        for (int y = at.y; y < at.y + BLOCK_HEIGHT; y++)
            for (int x = at.x; x < at.x + BLOCK_WIDTH; x++)
                if (x < box.left || x >= box.right || y < box.top || y >= box.bottom)
                    *tile_pixel(tile, x, y) = pixel;
    }
}

/* Where the pixels of a tile can be read: in a `struct tile_pixels`, or in a picture. */
struct tile_source {
    const uint32_t *pixels;
    ptrdiff_t stride;
    ptrdiff_t corner; /* the index of the tile's top left pixel, which may be outside the picture */
};

static inline struct tile_source source_of_tile(const struct tile_pixels *tile)
{
    return (struct tile_source){tile_pixel(tile, 0, 0), TILE_STRIDE, 0};
}

static inline const uint32_t *source_pixel(const struct tile_source *source, int x, int y)
{
    return source->pixels + (source->corner + y * source->stride + x);
}
