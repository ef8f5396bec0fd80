/* The reference kernels for blend modes and for mixing two tiles. */
#include "render/kernels.h"
#include "render/pixel_c.h"

static inline void blend_row(uint32_t *restrict row, const uint32_t *from, uint32_t factor,
                             enum blend blend)
{
    for (int x = 0; x < BLOCK_WIDTH; x++)
        row[x] =
            blend_pixel(factor == COLOR_WHITE ? from[x] : multiply(from[x], factor), row[x], blend);
}

static inline void blend_blocks(struct tile_pixels *restrict tile, const struct tile_pixels *source,
                                block_set blocks, uint32_t factor, enum blend blend)
{
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        for (int y = 0; y < BLOCK_HEIGHT; y++)
            blend_row(block_row(tile, block, y), block_row(source, block, y), factor, blend);
    }
}

static void blend_normal(struct tile_pixels *restrict tile, const struct tile_pixels *source,
                         block_set blocks, uint32_t factor)
{
    blend_blocks(tile, source, blocks, factor, BLEND_NORMAL);
}

static void blend_add(struct tile_pixels *restrict tile, const struct tile_pixels *source,
                      block_set blocks, uint32_t factor)
{
    blend_blocks(tile, source, blocks, factor, BLEND_ADD);
}

static void blend_multiply(struct tile_pixels *restrict tile, const struct tile_pixels *source,
                           block_set blocks, uint32_t factor)
{
    blend_blocks(tile, source, blocks, factor, BLEND_MULTIPLY);
}

/* Mixes the even bytes of two words. */
static uint32_t mix_pairs(uint32_t from, uint32_t to, uint32_t level)
{
    uint32_t sum = (from & EVEN_BYTES) * (255 - level) + (to & EVEN_BYTES) * level + 0x00800080;
    return (sum + (sum >> 8 & EVEN_BYTES)) >> 8 & EVEN_BYTES;
}

static void mix_pixel(uint32_t *pixel, uint32_t other, uint32_t level)
{
    *pixel = mix_pairs(*pixel, other, level) | mix_pairs(*pixel >> 8, other >> 8, level) << 8;
}

static void mix(struct tile_pixels *restrict tile, const struct tile_pixels *other,
                block_set blocks, uint8_t level)
{
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        for (int y = 0; y < BLOCK_HEIGHT; y++)
            for (int x = 0; x < BLOCK_WIDTH; x++)
                mix_pixel(&block_row(tile, block, y)[x], block_row(other, block, y)[x], level);
    }
}

static void mix_per_pixel(struct tile_pixels *restrict tile, const struct tile_pixels *other,
                          block_set blocks, const struct tile_levels *levels)
{
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        for (int y = 0; y < BLOCK_HEIGHT; y++)
            for (int x = 0; x < BLOCK_WIDTH; x++)
                mix_pixel(&block_row(tile, block, y)[x], block_row(other, block, y)[x],
                          levels->blocks[block][y][x]);
    }
}

static void store_mix(uint8_t *row, const uint32_t *from, const uint32_t *to, int count,
                      uint8_t level)
{
    for (int x = 0; x < count; x++, row += sizeof(uint32_t)) {
        uint32_t pixel = from[x];
        mix_pixel(&pixel, to[x], level);
        memcpy(row, &pixel, sizeof pixel);
    }
}

void kernels_blend_with_c(struct kernels *kernels)
{
    kernels->blend[BLEND_NORMAL] = blend_normal;
    kernels->blend[BLEND_ADD] = blend_add;
    kernels->blend[BLEND_MULTIPLY] = blend_multiply;
    kernels->mix = mix;
    kernels->mix_per_pixel = mix_per_pixel;
    kernels->store_mix = store_mix;
}
