/* The kernels for packed tiles (packed.h), written once for every tier. See line.h. */
#pragma once

#include "render/line.h"

static LINE_INLINE void paint_packed_rows(struct line_cursor *at, int rows, int lines,
                                          bool is_plain)
{
#pragma GCC unroll 8
    for (int y = 0; y < rows; y++) {
        if (is_plain)
            line_copy_packed(at, lines);
        else
            line_key_packed(at);
    }
}

/* The rows are so short that a loop over single ones would be much of their cost. */
static LINE_INLINE void paint_packed_column(struct line_cursor at, unsigned height, int lines,
                                            bool is_plain)
{
#pragma GCC unroll 3
    for (int rows = 1; rows < 8; rows *= 2)
        if (height & rows)
            paint_packed_rows(&at, rows, lines, is_plain);
    for (height /= 8; height > 0; height--)
        paint_packed_rows(&at, 8, lines, is_plain);
}

/* The tile's x of the first strip that a blit touches. */
static LINE_INLINE ptrdiff_t first_strip_x(const struct blit *blit)
{
    return ((blit->x + blit->left) & -LINE_WIDTH) - blit->x;
}

/* In a packed tile, at the blit's top. */
static LINE_INLINE uint8_t *packed_column(struct tile_pixels *tile, const struct blit *blit,
                                          ptrdiff_t x)
{
    return (uint8_t *)((uint16_t *)tile_pixel(tile, 0, blit->top) + x);
}

/* At the blit's top, and at this x in the tile. */
static LINE_INLINE struct line_cursor
plain_cursor(struct tile_pixels *tile, const struct blit *blit, const uint8_t *copy, ptrdiff_t x)
{
    const ptrdiff_t pixel_size = sizeof(uint16_t), stride = blit->picture->box.width;
    const uint8_t *from = copy + ((blit->y + blit->top) * stride + blit->x + x) * pixel_size;
    return (struct line_cursor){packed_column(tile, blit, x), from, TILE_PITCH_BYTES,
                                stride * pixel_size};
}

/*
 * This and paint_masked() paint whole strips, which may pass the sides of the blit. Here, one that
 * would pass the picture's right edge starts further left.
 */
static LINE_INLINE void paint_plain(struct tile_pixels *tile, const struct blit *blit,
                                    const uint8_t *copy)
{
    int x = first_strip_x(blit), edge = blit->picture->box.width - blit->x;
    unsigned height = blit->bottom - blit->top;
    for (; blit->right - x > LINE_WIDTH && x + 2 * LINE_WIDTH <= edge; x += 2 * LINE_WIDTH)
        paint_packed_column(plain_cursor(tile, blit, copy, x), height, 2, true);
    for (; x < blit->right; x += LINE_WIDTH)
        paint_packed_column(plain_cursor(tile, blit, copy, min_int(x, edge - LINE_WIDTH)), height,
                            1, true);
}

static LINE_INLINE void paint_masked(struct tile_pixels *tile, const struct blit *blit,
                                     const uint8_t *copy)
{
    const ptrdiff_t pitch = sizeof(struct masked_line), strip_rows = blit->picture->box.height;
    ptrdiff_t x = first_strip_x(blit), width = blit->right - x;
    ptrdiff_t row = (size_t)(blit->x + x) / LINE_WIDTH * strip_rows + blit->y + blit->top;
    unsigned height = blit->bottom - blit->top;
    struct line_cursor at = {packed_column(tile, blit, x), copy + row * pitch, TILE_PITCH_BYTES,
                             pitch};
    do {
        paint_packed_column(at, height, 1, false);
        at.to += PACKED_LINE_BYTES;
        at.from += strip_rows * pitch;
    } while ((width -= LINE_WIDTH) > 0);
}

static LINE_KERNEL void paint_packed(struct tile_pixels *restrict tile, const struct blit *blit,
                                     const uint8_t *const *copies, size_t count)
{
    const struct blit *end = blit + count;
    do {
        if (packs_plain(blit->picture))
            paint_plain(tile, blit, *copies++);
        else
            paint_masked(tile, blit, *copies++);
    } while (++blit < end);
}

/* Stores the rows of blocks that have a bit in `rows`. */
static LINE_INLINE void store_packed_rows(struct line_cursor corner, unsigned rows, int lines)
{
    for (; rows; rows &= rows - 1) {
        ptrdiff_t y = (ptrdiff_t)__builtin_ctz(rows) * BLOCK_HEIGHT;
        struct line_cursor at = corner;
        at.to += y * at.to_pitch;
        at.from += y * at.from_pitch;
#pragma GCC unroll 4
        for (int i = 0; i < BLOCK_HEIGHT; i++)
            line_copy_packed(&at, lines);
    }
}

/* A row of a packed tile is two cache lines, of two packed lines each. */
static LINE_KERNEL void store_packed(uint8_t *corner, size_t pitch_bytes,
                                     const struct tile_pixels *tile, block_set blocks)
{
    struct line_cursor at = {corner, (const uint8_t *)tile_pixel(tile, 0, 0), pitch_bytes,
                             TILE_PITCH_BYTES};
    unsigned left = (uint8_t)blocks, right = (uint8_t)(blocks >> TILE_BLOCKS / 2);
    store_packed_rows(at, left & right, 4);
    store_packed_rows(at, left & ~right, 2);
    at.to += LINE_BYTES;
    at.from += LINE_BYTES;
    store_packed_rows(at, right & ~left, 2);
}
