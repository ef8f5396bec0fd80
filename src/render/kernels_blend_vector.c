/* Blend modes and mixing in SSE2 and NEON. A vector holds half a row of a block. */
#include "render/vector.h"

#ifdef KERNELS_VECTOR

static VECTOR_INLINE vector blend_pixels(vector front, vector back, enum blend blend)
{
    if (blend == BLEND_ADD)
        return vector_add_saturating(front, back);
    if (blend == BLEND_NORMAL)
        return front + vector_attenuate(back, front);
    vector through = ~front >> 24;
    through |= through << 8;
    return vector_multiply(back, front + (through | through << 16));
}

/* Loads two rows before it stores any, so that an in-order processor can overlap the work. */
static VECTOR_INLINE void blend_two_rows(vector *to, const uint32_t *from, ptrdiff_t stride,
                                         uint32_t factor, enum blend blend)
{
    vector a = vector_load(from), b = vector_load(from + LANES);
    vector c = vector_load(from + stride), d = vector_load(from + stride + LANES);
    if (factor != COLOR_WHITE) {
        a = vector_multiply(a, vector_of(factor));
        b = vector_multiply(b, vector_of(factor));
        c = vector_multiply(c, vector_of(factor));
        d = vector_multiply(d, vector_of(factor));
    }
    to[0] = blend_pixels(a, to[0], blend);
    to[1] = blend_pixels(b, to[1], blend);
    to[2] = blend_pixels(c, to[2], blend);
    to[3] = blend_pixels(d, to[3], blend);
}

static VECTOR_INLINE void blend_block(vector *to, const uint32_t *from, ptrdiff_t stride,
                                      uint32_t factor, enum blend blend)
{
    blend_two_rows(to, from, stride, factor, blend);
    blend_two_rows(to + 4, from + 2 * stride, stride, factor, blend);
}

static VECTOR_INLINE void paint_blocks(struct tile_pixels *restrict tile, const struct blit *blit,
                                       enum blend blend)
{
    struct pixel_cursor cursor = blit_cursor(blit);
    uint32_t factor = blit->factor;
    for (block_set rest = blit->blocks; rest;) {
        unsigned block = take_lowest_bit(&rest);
        blend_block((vector *)tile->blocks[block], cursor_row(cursor, block, 0), cursor.stride,
                    factor, blend);
    }
}

static VECTOR_INLINE void blend_blocks(struct tile_pixels *restrict tile,
                                       const struct tile_pixels *source, block_set blocks,
                                       uint32_t factor, enum blend blend)
{
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        blend_block((vector *)tile->blocks[block], (const uint32_t *)source->blocks[block],
                    BLOCK_WIDTH, factor, blend);
    }
}

static void paint_add(struct tile_pixels *restrict tile, const struct blit *blit)
{
    paint_blocks(tile, blit, BLEND_ADD);
}

static void paint_multiply(struct tile_pixels *restrict tile, const struct blit *blit)
{
    paint_blocks(tile, blit, BLEND_MULTIPLY);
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
        vector *to = (vector *)tile->blocks[block];
        UNROLLED
        for (int i = 0; i < BLOCK_PIXELS / LANES; i++)
            to[i] = vector_mix(to[i], ((const vector *)other->blocks[block])[i], levels);
    }
}

static void mix_per_pixel(struct tile_pixels *restrict tile, const struct tile_pixels *other,
                          block_set blocks, const struct tile_levels *levels)
{
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        vector *to = (vector *)tile->blocks[block];
        const uint8_t *level = (const uint8_t *)levels->blocks[block];
        for (int i = 0; i < BLOCK_PIXELS / LANES; i++, level += LANES)
            to[i] =
                vector_mix(to[i], ((const vector *)other->blocks[block])[i], vector_levels(level));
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
    kernels->paint[PAINT_ADD] = paint_add;
    kernels->paint[PAINT_MULTIPLY] = paint_multiply;
    kernels->blend[BLEND_NORMAL] = blend_normal;
    kernels->blend[BLEND_ADD] = blend_add;
    kernels->blend[BLEND_MULTIPLY] = blend_multiply;
    kernels->mix = mix;
    kernels->mix_per_pixel = mix_per_pixel;
    kernels->store_mix = store_mix;
}

#endif
