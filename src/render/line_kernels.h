/* The kernel that fills, and the table of all that are written once for every tier. See line.h. */
#pragma once

#include "render/line.h"
#include "render/line_kernels_cells.h"
#include "render/line_kernels_packed.h"
#include "render/line_kernels_paint.h"
#include "render/line_kernels_sprites.h"
#include "render/line_kernels_store.h"

#ifdef LINE_HAS_PAIRS
/* It fills from the first row of blocks to the last, in one half of the tile or in both. */
static LINE_KERNEL void fill(struct tile_pixels *tile, block_set blocks, uint32_t pixel)
{
    const ptrdiff_t block_bytes = BLOCK_HEIGHT * TILE_PITCH_BYTES;
    unsigned rows = blocks_rows(blocks);
    if (!rows)
        return;
    uint8_t *to = (uint8_t *)tile_pixel(tile, 0, 0) + __builtin_ctz(rows) * block_bytes;
    const uint8_t *end =
        (uint8_t *)tile_pixel(tile, 0, 0) + (32 - __builtin_clz(rows)) * block_bytes;
    if (!(uint32_t)blocks)
        line_fill_pairs(to + 2 * LINE_BYTES, end + 2 * LINE_BYTES, 1, pixel);
    else if (blocks >> TILE_BLOCKS / 2)
        line_fill_pairs(to, end, 2, pixel);
    else
        line_fill_pairs(to, end, 1, pixel);
}
#else
/* In each column of lines, it fills from the first row of blocks to the last. */
static LINE_KERNEL void fill(struct tile_pixels *tile, block_set blocks, uint32_t pixel)
{
    const ptrdiff_t block_bytes = BLOCK_HEIGHT * TILE_PITCH_BYTES;
    uint8_t *column = (uint8_t *)tile_pixel(tile, 0, 0);
    for (blocks |= blocks >> TILE_ROWS; blocks; column += LINE_BYTES, blocks >>= 2 * TILE_ROWS) {
        unsigned rows = (uint8_t)blocks;
        if (rows)
            line_fill(column + __builtin_ctz(rows) * block_bytes,
                      column + (32 - __builtin_clz(rows)) * block_bytes, pixel);
    }
}
#endif

static void use_line_kernels(struct kernels *kernels)
{
    kernels->fill = fill;
    kernels->paint[PAINT_COPY] = paint_copy;
    kernels->paint[PAINT_KEY] = paint_key;
    kernels->paint[PAINT_BLEND] = paint_blend;
    kernels->paint[PAINT_ADD] = paint_add;
    kernels->paint[PAINT_TINT] = paint_tint;
    kernels->paint[PAINT_TINT_ADD] = paint_tint_add;
    kernels->paint[PAINT_MULTIPLY] = paint_multiply;
    kernels->key_sprites = key_sprites;
    kernels->blend_sprites = blend_sprites;
    kernels->store[FORMAT_XRGB8888] = store_xrgb8888;
    kernels->store[FORMAT_RGB565] = store_rgb565;
    kernels->copy_cells[FORMAT_XRGB8888] = copy_cells_xrgb8888;
    kernels->copy_cells[FORMAT_RGB565] = copy_cells_rgb565;
    kernels->paint_packed = paint_packed;
    kernels->store_packed = store_packed;
}
