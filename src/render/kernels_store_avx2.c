/* Rotating in AVX2. A vector holds one row of a cell. */
#include "render/kernels.h"

#ifdef KERNELS_X86

#include "render/pixel_avx2.h"

/*
 * Loads four pixels of a row, and the four that are four rows below. This avoids shuffles between
 * the two halves of a vector.
 */
static AVX2_INLINE __m256i load_halves(const uint32_t *from, ptrdiff_t step)
{
    return _mm256_loadu2_m128i((const void *)(from + 4 * step), (const void *)from);
}

/* Transposes four columns. */
static AVX2_INLINE void transpose_columns(uint32_t *to, ptrdiff_t to_step, const uint32_t *from,
                                          ptrdiff_t step)
{
    __m256i a = load_halves(from, step), b = load_halves(from + step, step);
    __m256i c = load_halves(from + 2 * step, step), d = load_halves(from + 3 * step, step);
    __m256i ab_low = _mm256_unpacklo_epi32(a, b), ab_high = _mm256_unpackhi_epi32(a, b);
    __m256i cd_low = _mm256_unpacklo_epi32(c, d), cd_high = _mm256_unpackhi_epi32(c, d);
    store_row(to, _mm256_unpacklo_epi64(ab_low, cd_low));
    store_row(to + to_step, _mm256_unpackhi_epi64(ab_low, cd_low));
    store_row(to + 2 * to_step, _mm256_unpacklo_epi64(ab_high, cd_high));
    store_row(to + 3 * to_step, _mm256_unpackhi_epi64(ab_high, cd_high));
}

static AVX2_INLINE void transpose_cell(uint32_t *to, ptrdiff_t to_stride, const uint32_t *from,
                                       ptrdiff_t stride)
{
    transpose_columns(to, to_stride, from, stride);
    transpose_columns(to + 4 * to_stride, to_stride, from + 4, stride);
}

/* A transpose that reads from the bottom up. */
static AVX2 void rotate_90(uint32_t *restrict to, const uint32_t *from)
{
    transpose_cell(to, TILE_STRIDE, from + CELL_LAST_ROW, -TILE_STRIDE);
}

static AVX2 void rotate_180(uint32_t *restrict to, const uint32_t *from)
{
    __m256i backwards = _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0);
#pragma GCC unroll 8
    for (ptrdiff_t y = 0; y < CELL_SIDE; y++)
        store_row(to + CELL_LAST_ROW - y * TILE_STRIDE,
                  _mm256_permutevar8x32_epi32(load(from + y * TILE_STRIDE), backwards));
}

/* A transpose that writes from the bottom up. */
static AVX2 void rotate_270(uint32_t *restrict to, const uint32_t *from)
{
    transpose_cell(to + CELL_LAST_ROW, -TILE_STRIDE, from, TILE_STRIDE);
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
    kernels->flush = flush;
}

#endif
