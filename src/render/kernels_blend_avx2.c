/* Blend modes and mixing in AVX2. A vector holds one row of a block. */
#include "render/kernels.h"

#ifdef KERNELS_X86

#include "render/pixel_avx2.h"

static AVX2_INLINE void blend_blocks(struct tile_pixels *restrict tile,
                                     const struct tile_pixels *source, block_set blocks,
                                     uint32_t factor, enum blend blend)
{
    __m256i even = even_bytes(_mm256_set1_epi32(factor)),
            odd = odd_bytes(_mm256_set1_epi32(factor));
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
#pragma GCC unroll 4
        for (int y = 0; y < BLOCK_HEIGHT; y++) {
            uint32_t *row = block_row(tile, block, y);
            __m256i front = load(block_row(source, block, y));
            if (factor != COLOR_WHITE)
                front = multiply(front, even, odd);
            store_row(row, blend_row(front, load(row), blend));
        }
    }
}

static AVX2 void blend_normal(struct tile_pixels *restrict tile, const struct tile_pixels *source,
                              block_set blocks, uint32_t factor)
{
    blend_blocks(tile, source, blocks, factor, BLEND_NORMAL);
}

static AVX2 void blend_add(struct tile_pixels *restrict tile, const struct tile_pixels *source,
                           block_set blocks, uint32_t factor)
{
    blend_blocks(tile, source, blocks, factor, BLEND_ADD);
}

static AVX2 void blend_multiply(struct tile_pixels *restrict tile, const struct tile_pixels *source,
                                block_set blocks, uint32_t factor)
{
    blend_blocks(tile, source, blocks, factor, BLEND_MULTIPLY);
}

/*
 * Mixes interleaved pairs of channels, by pairs of weights that add up to 255. The instruction
 * takes signed channels, so each has had 128 subtracted, and 128 * 255 is added to the sum.
 */
static AVX2_INLINE __m256i mix_pairs(__m256i pairs, __m256i weights)
{
    __m256i sum = _mm256_maddubs_epi16(weights, _mm256_xor_si256(pairs, _mm256_set1_epi8(-128)));
    __m256i rounded = _mm256_xor_si256(sum, _mm256_set1_epi16(INT16_MIN)); /* + 128 * 255 + 128 */
    return _mm256_mulhi_epu16(rounded, _mm256_set1_epi16(257));
}

/* `levels` has a level for each channel. */
static AVX2_INLINE __m256i mix_row(__m256i from, __m256i to, __m256i levels)
{
    __m256i rest = _mm256_xor_si256(levels, _mm256_set1_epi8(-1));
    return _mm256_packus_epi16(
        mix_pairs(_mm256_unpacklo_epi8(from, to), _mm256_unpacklo_epi8(rest, levels)),
        mix_pairs(_mm256_unpackhi_epi8(from, to), _mm256_unpackhi_epi8(rest, levels)));
}

static AVX2 void mix(struct tile_pixels *restrict tile, const struct tile_pixels *other,
                     block_set blocks, uint8_t level)
{
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
#pragma GCC unroll 4
        for (int y = 0; y < BLOCK_HEIGHT; y++)
            store_row(block_row(tile, block, y),
                      mix_row(load(block_row(tile, block, y)), load(block_row(other, block, y)),
                              _mm256_set1_epi8(level)));
    }
}

static AVX2 void mix_per_pixel(struct tile_pixels *restrict tile, const struct tile_pixels *other,
                               block_set blocks, const struct tile_levels *levels)
{
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        for (int y = 0; y < BLOCK_HEIGHT; y++) {
            __m256i once = _mm256_cvtepu8_epi32(_mm_loadu_si64(levels->blocks[block][y]));
            store_row(block_row(tile, block, y),
                      mix_row(load(block_row(tile, block, y)), load(block_row(other, block, y)),
                              _mm256_mullo_epi32(once, _mm256_set1_epi32(0x01010101))));
        }
    }
}

static AVX2 void store_mix(uint8_t *row, const uint32_t *from, const uint32_t *to, int count,
                           uint8_t level)
{
    bool stream = (uintptr_t)row % LINE_BYTES == 0;
    for (int x = 0; x < count; x += BLOCK_WIDTH, row += sizeof(__m256i)) {
        __m256i mixed = mix_row(load(from + x), load(to + x), _mm256_set1_epi8(level));
        if (stream)
            _mm256_stream_si256((void *)row, mixed);
        else
            _mm256_storeu_si256((void *)row, mixed);
    }
}

void kernels_blend_with_avx2(struct kernels *kernels)
{
    kernels->blend[BLEND_NORMAL] = blend_normal;
    kernels->blend[BLEND_ADD] = blend_add;
    kernels->blend[BLEND_MULTIPLY] = blend_multiply;
    kernels->mix = mix;
    kernels->mix_per_pixel = mix_per_pixel;
    kernels->store_mix = store_mix;
}

#endif
