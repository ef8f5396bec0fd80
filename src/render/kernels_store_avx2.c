/* A vector holds one row of a cell, or half a cache line of a surface. */
#include "render/kernels.h"

#ifdef KERNELS_X86

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2")))
#define AVX2_INLINE AVX2 __attribute__((always_inline)) inline

static AVX2_INLINE __m256i load(const void *address)
{
    return _mm256_load_si256(address);
}

/*
 * Loads four pixels of a row, and the four that are four rows below. This avoids shuffles between
 * the two halves of a vector.
 */
static AVX2_INLINE __m256i load_halves(const uint32_t *from, ptrdiff_t step)
{
    return _mm256_loadu2_m128i((const void *)(from + 4 * step), (const void *)from);
}

/*
 * Transposes four columns. `step` is the source's stride in pixels, and `to_step` the destination's
 * in vectors.
 */
static AVX2_INLINE void transpose_columns(__m256i *to, ptrdiff_t to_step, const uint32_t *from,
                                          ptrdiff_t step)
{
    __m256i a = load_halves(from, step), b = load_halves(from + step, step);
    __m256i c = load_halves(from + 2 * step, step), d = load_halves(from + 3 * step, step);
    __m256i ab_low = _mm256_unpacklo_epi32(a, b), ab_high = _mm256_unpackhi_epi32(a, b);
    __m256i cd_low = _mm256_unpacklo_epi32(c, d), cd_high = _mm256_unpackhi_epi32(c, d);
    to[0] = _mm256_unpacklo_epi64(ab_low, cd_low);
    to[to_step] = _mm256_unpackhi_epi64(ab_low, cd_low);
    to[2 * to_step] = _mm256_unpacklo_epi64(ab_high, cd_high);
    to[3 * to_step] = _mm256_unpackhi_epi64(ab_high, cd_high);
}

/* A transpose that reads from the bottom up. */
static AVX2 void rotate_90(uint32_t *to, const uint32_t *from)
{
    const uint32_t *bottom = from + CELL_PIXELS - CELL_SIDE;
    transpose_columns((__m256i *)to, 1, bottom, -CELL_SIDE);
    transpose_columns((__m256i *)to + 4, 1, bottom + 4, -CELL_SIDE);
}

static AVX2 void rotate_180(uint32_t *to, const uint32_t *from)
{
    __m256i backwards = _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0);
#pragma GCC unroll 8
    for (int y = 0; y < CELL_SIDE; y++)
        ((__m256i *)to)[CELL_SIDE - 1 - y] =
            _mm256_permutevar8x32_epi32(load((const __m256i *)from + y), backwards);
}

/* A transpose that writes from the bottom up. */
static AVX2 void rotate_270(uint32_t *to, const uint32_t *from)
{
    transpose_columns((__m256i *)to + 7, -1, from, CELL_SIDE);
    transpose_columns((__m256i *)to + 3, -1, from + 4, CELL_SIDE);
}

/* Converts within 32-bit lanes. One multiplication moves both blue and red next to green. */
static AVX2_INLINE __m256i to_rgb565(__m256i pixels)
{
    __m256i blue_red = _mm256_madd_epi16(_mm256_and_si256(pixels, _mm256_set1_epi32(0xf800f8)),
                                         _mm256_set1_epi32(1 << 13 << 16 | 1 << 2));
    __m256i green = _mm256_and_si256(pixels, _mm256_set1_epi32(0xfc00));
    return _mm256_srli_epi32(_mm256_or_si256(blue_red, green), 5);
}

/* Half of the cache line that starts with row `y` of a block. */
static AVX2_INLINE __m256i half_line(const struct tile_pixels *tile, unsigned block, int y,
                                     unsigned half, enum pixel_format format)
{
    if (format == FORMAT_XRGB8888)
        return load(tile->blocks[block + half * TILE_ROWS][y]);
    block += half * 2 * TILE_ROWS;
    __m256i packed = _mm256_packus_epi32(to_rgb565(load(tile->blocks[block][y])),
                                         to_rgb565(load(tile->blocks[block + TILE_ROWS][y])));
    return _mm256_permute4x64_epi64(packed, _MM_SHUFFLE(3, 1, 2, 0));
}

static AVX2_INLINE void store_lines(uint8_t *corner, size_t pitch_bytes,
                                    const struct tile_pixels *tile, block_set blocks,
                                    enum pixel_format format, bool stream)
{
    for (int row = 0; row < TILE_ROWS; row++) {
        for (block_set rest = blocks & line_starts(format) << row; rest;) {
            unsigned block = take_lowest_bit(&rest);
            struct point at = block_corner(block);
            for (int y = 0; y < BLOCK_HEIGHT; y++) {
                void *line = corner + (at.y + y) * pitch_bytes + at.x * pixel_bytes(format);
                __m256i left = half_line(tile, block, y, 0, format);
                __m256i right = half_line(tile, block, y, 1, format);
                if (stream) {
                    _mm256_stream_si256(line, left);
                    _mm256_stream_si256((__m256i *)line + 1, right);
                } else {
                    _mm256_storeu_si256(line, left);
                    _mm256_storeu_si256((__m256i_u *)line + 1, right);
                }
            }
        }
    }
}

/* A streaming store does not fetch the cache line, but is faster only for whole, aligned lines. */
static AVX2_INLINE void store(uint8_t *corner, size_t pitch_bytes, const struct tile_pixels *tile,
                              block_set blocks, enum pixel_format format)
{
    if (((uintptr_t)corner | pitch_bytes) % LINE_BYTES == 0)
        store_lines(corner, pitch_bytes, tile, blocks, format, true);
    else
        store_lines(corner, pitch_bytes, tile, blocks, format, false);
}

static AVX2 void store_xrgb8888(uint8_t *corner, size_t pitch_bytes, const struct tile_pixels *tile,
                                block_set blocks)
{
    store(corner, pitch_bytes, tile, blocks, FORMAT_XRGB8888);
}

static AVX2 void store_rgb565(uint8_t *corner, size_t pitch_bytes, const struct tile_pixels *tile,
                              block_set blocks)
{
    store(corner, pitch_bytes, tile, blocks, FORMAT_RGB565);
}

static AVX2 void flush(void)
{
    _mm_sfence();
}

void kernels_store_with_avx2(struct kernels *kernels)
{
    kernels->rotate[ROTATE_90] = rotate_90;
    kernels->rotate[ROTATE_180] = rotate_180;
    kernels->rotate[ROTATE_270] = rotate_270;
    kernels->store[FORMAT_XRGB8888] = store_xrgb8888;
    kernels->store[FORMAT_RGB565] = store_rgb565;
    kernels->flush = flush;
}

#endif
