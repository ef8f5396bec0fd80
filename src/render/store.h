/* Writes a composed tile to a surface, with rotation and conversion to the pixel format. */
#pragma once

#include "render/canvas.h"

/* Widens a set of blocks to whole cache lines of the surface and, if rotated, to whole cells. */
block_set store_widen(block_set blocks, enum pixel_format format, int degrees);

/* The bytes that storing such blocks writes. They come in pairs, so half of them are counted. */
static inline size_t store_bytes(block_set blocks, enum pixel_format format)
{
    if (blocks == ALL_BLOCKS)
        return pixel_bytes(format) * TILE_WIDTH * TILE_HEIGHT;
    uint32_t pairs = ((uint32_t)blocks & 0x00ff00ff) | ((uint32_t)(blocks >> 32) & 0xff00ff00);
    return (size_t)__builtin_popcount(pairs) * 2 * BLOCK_PIXELS * pixel_bytes(format);
}

/*
 * These copy blocks of the canvas's tile to a surface, and return the bytes written. `blocks` must
 * come from store_widen(). For a rotation, the frame must be padded for that angle (rotation.h).
 */
size_t store_upright(const struct canvas *canvas, const struct tile_source *source,
                     block_set blocks, const struct surface *surface);
size_t store_rotated(struct canvas *canvas, block_set blocks, const struct surface *surface,
                     int degrees);

/* As store_upright(), for the blocks of a packed tile, which lie wholly inside the surface. */
size_t store_packed_tile(const struct canvas *canvas, block_set blocks,
                         const struct surface *surface);
