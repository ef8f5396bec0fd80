/* The kernels that store a tile in a surface, written once for every tier. See line.h. */
#pragma once

#include "render/line.h"

/* Writes some cache lines side by side, in each row of a block. */
static LINE_INLINE void store_lines(struct line_cursor *at, int lines, enum pixel_format format,
                                    bool stream)
{
#pragma GCC unroll 4
    for (int y = 0; y < BLOCK_HEIGHT; y++)
        line_store(at, lines, format, stream);
}

/* Stores the rows of blocks that are whole, from left to right, and then the rest by columns. */
static LINE_INLINE void store_blocks(struct line_cursor corner, block_set blocks,
                                     enum pixel_format format, bool stream)
{
    const int width = line_pixels(format), lines = TILE_WIDTH / width;
    unsigned whole = 0xff;
#pragma GCC unroll 4
    for (int x = 0; x < TILE_WIDTH; x += width)
        whole &= blocks >> x; /* a column of blocks has 8 pixels and 8 bits */

    struct line_cursor at = corner;
    for (unsigned rows = whole; rows; rows >>= 1) {
        if (rows & 1)
            store_lines(&at, lines, format, stream);
        else
            at = cursor_moved(at, 0, BLOCK_HEIGHT);
    }
    for (blocks &= ~(whole * TOP_BLOCKS); blocks; blocks >>= width) {
#ifdef LINE_HAS_PAIRS
        unsigned paired = format == FORMAT_XRGB8888 ? (uint8_t)(blocks & blocks >> width) : 0;
        blocks ^= paired | paired << LINE_WIDTH;
        for (; paired; paired &= paired - 1) {
            at = cursor_moved(corner, 0, (ptrdiff_t)__builtin_ctz(paired) * BLOCK_HEIGHT);
            store_lines(&at, 2, format, stream);
        }
#endif
        for (unsigned rows = (uint8_t)blocks; rows; rows &= rows - 1) {
            at = cursor_moved(corner, 0, (ptrdiff_t)__builtin_ctz(rows) * BLOCK_HEIGHT);
            store_lines(&at, 1, format, stream);
        }
        corner.to += LINE_BYTES;
        corner.from += width * sizeof(uint32_t);
    }
}

/* A streaming store does not fetch the cache line, but is faster only for whole, aligned lines. */
static LINE_INLINE void store(uint8_t *corner, size_t pitch_bytes, const struct tile_source *source,
                              block_set blocks, enum pixel_format format)
{
    struct line_cursor at = {corner, (const uint8_t *)source_pixel(source, 0, 0), pitch_bytes,
                             source->stride * (ptrdiff_t)sizeof(uint32_t)};
    if (LINE_CAN_STREAM && ((uintptr_t)corner | pitch_bytes) % LINE_BYTES == 0)
        store_blocks(at, blocks, format, true);
    else
        store_blocks(at, blocks, format, false);
}

static LINE_KERNEL void store_xrgb8888(uint8_t *corner, size_t pitch_bytes,
                                       const struct tile_source *source, block_set blocks)
{
    store(corner, pitch_bytes, source, blocks, FORMAT_XRGB8888);
}

static LINE_KERNEL void store_rgb565(uint8_t *corner, size_t pitch_bytes,
                                     const struct tile_source *source, block_set blocks)
{
    store(corner, pitch_bytes, source, blocks, FORMAT_RGB565);
}
