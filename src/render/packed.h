/*
 * Packed pixels are RGB565. A packed tile has them at the start of each row of a tile_pixels, and a
 * packed picture is a copy of one that has no translucent pixel, in one of two layouts:
 *
 *   plain    row by row, if the picture is solid
 *   masked   strip by strip, with a `struct masked_line` for each row of a strip
 */
#pragma once

#include "base/picture.h"
#include "render/tile.h"

#define PACKED_LINE_BYTES ((ptrdiff_t)sizeof(uint16_t[LINE_WIDTH]))

/* A clear pixel is 0, and all of its bits in `clear` are set. */
struct masked_line {
    uint16_t pixels[LINE_WIDTH], clear[LINE_WIDTH];
};

static inline uint16_t to_rgb565(uint32_t pixel)
{
    return (pixel >> 8 & 0xf800) | (pixel >> 5 & 0x07e0) | (pixel >> 3 & 0x001f);
}

static inline bool packs_plain(const struct picture *picture)
{
    return picture->kind == PICTURE_SOLID;
}
