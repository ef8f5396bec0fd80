/* Blend modes and mixing in SSE2 and NEON. A vector holds half a row of a block. */
#include "render/vector.h"

#ifdef KERNELS_VECTOR

/* Loads a row before it stores any of it, so that an in-order processor can overlap the work. */
static VECTOR_INLINE void blend_row(vector *to, const vector *from, uint32_t factor,
                                    enum blend blend)
{
    vector left = from[0], right = from[1];
    if (factor != COLOR_WHITE) {
        left = vector_multiply(left, vector_of(factor));
        right = vector_multiply(right, vector_of(factor));
    }
    left = vector_blend(left, to[0], blend);
    right = vector_blend(right, to[1], blend);
    to[0] = left;
    to[1] = right;
}

static VECTOR_INLINE void blend_blocks(struct tile_pixels *restrict tile,
                                       const struct tile_pixels *source, block_set blocks,
                                       uint32_t factor, enum blend blend)
{
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        vector *to = block_vector(tile, block, 0);
        const vector *from = block_vector(source, block, 0);
#pragma GCC unroll 4
        for (ptrdiff_t y = 0; y < BLOCK_HEIGHT; y++)
            blend_row(to + y * (TILE_STRIDE / LANES), from + y * (TILE_STRIDE / LANES), factor,
                      blend);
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

static void mix(struct tile_pixels *restrict tile, const struct tile_pixels *other,
                block_set blocks, uint8_t level)
{
    vector levels = vector_levels((const uint8_t[LANES]){level, level, level, level});
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        UNROLLED
        for (int i = 0; i < BLOCK_VECTORS; i++)
            *block_vector(tile, block, i) =
                vector_mix(*block_vector(tile, block, i), *block_vector(other, block, i), levels);
    }
}

static void mix_per_pixel(struct tile_pixels *restrict tile, const struct tile_pixels *other,
                          block_set blocks, const struct tile_levels *levels)
{
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        const uint8_t *level = (const uint8_t *)levels->blocks[block];
        for (int i = 0; i < BLOCK_VECTORS; i++, level += LANES)
            *block_vector(tile, block, i) =
                vector_mix(*block_vector(tile, block, i), *block_vector(other, block, i),
                           vector_levels(level));
    }
}

static void store_mix(uint8_t *row, const uint32_t *from, const uint32_t *to, int count,
                      uint8_t level)
{
    vector levels = vector_levels((const uint8_t[LANES]){level, level, level, level});
    bool stream = (uintptr_t)row % LINE_BYTES == 0;
    for (int x = 0; x < count; x += LANES, row += sizeof(vector)) {
        vector mixed = vector_mix(vector_load(from + x), vector_load(to + x), levels);
        if (stream)
            vector_stream(row, mixed);
        else
            vector_store(row, mixed);
    }
}

void kernels_blend_with_vector(struct kernels *kernels)
{
    kernels->blend[BLEND_NORMAL] = blend_normal;
    kernels->blend[BLEND_ADD] = blend_add;
    kernels->blend[BLEND_MULTIPLY] = blend_multiply;
    kernels->mix = mix;
    kernels->mix_per_pixel = mix_per_pixel;
    kernels->store_mix = store_mix;
}

#endif
