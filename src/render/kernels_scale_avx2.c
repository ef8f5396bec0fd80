/*
 * Scaling in AVX2. The channels of two pixels are interleaved, so that one instruction multiplies
 * and adds them.
 */
#include "render/kernels.h"

#ifdef KERNELS_X86

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))
#define AVX2_INLINE AVX2 __attribute__((always_inline)) inline

static AVX2_INLINE __m256i load(const void *address)
{
    return _mm256_loadu_si256(address);
}

static AVX2_INLINE void store(void *address, __m256i pixels)
{
    _mm256_storeu_si256(address, pixels);
}

/* Gathers 8 pixels whose indices are all less than indices[0] + 8. */
static AVX2_INLINE __m256i load_nearby(const uint32_t *source, const int32_t *indices)
{
    __m256i offsets = _mm256_sub_epi32(load(indices), _mm256_set1_epi32(indices[0]));
    return _mm256_permutevar8x32_epi32(load(source + indices[0]), offsets);
}

static AVX2 void nearest_x(uint32_t *restrict row, const uint32_t *source, const int32_t *indices,
                           int count)
{
    for (int x = 0; x < count; x += BLOCK_WIDTH) {
        if (indices[x + BLOCK_WIDTH - 1] - indices[x] < BLOCK_WIDTH)
            store(row + x, load_nearby(source, indices + x));
        else
            for (int i = x; i < x + BLOCK_WIDTH; i++)
                row[i] = source[indices[i]];
    }
}

/*
 * Makes pairs of weights from 16-bit fractions. They are negated, because a signed byte holds -128
 * but not 128.
 */
static AVX2_INLINE __m256i weights_of(__m256i fractions)
{
    return _mm256_sub_epi16(_mm256_set1_epi16(1 << FRACTION_BITS),
                            _mm256_mullo_epi16(fractions, _mm256_set1_epi16(255)));
}

/* The weights are for the low and the high two pixels of each half. */
static AVX2_INLINE __m256i lerp(__m256i from, __m256i to, __m256i low_weights, __m256i high_weights)
{
    __m256i undo = _mm256_set1_epi16(-(1 << (15 - FRACTION_BITS)));
    __m256i low = _mm256_maddubs_epi16(_mm256_unpacklo_epi8(from, to), low_weights);
    __m256i high = _mm256_maddubs_epi16(_mm256_unpackhi_epi8(from, to), high_weights);
    return _mm256_packus_epi16(_mm256_mulhrs_epi16(low, undo), _mm256_mulhrs_epi16(high, undo));
}

static AVX2 void lerp_x(uint32_t *restrict row, const uint32_t *source, const int32_t *indices,
                        const uint8_t *fractions, int count)
{
    for (int x = 0; x < count; x += BLOCK_WIDTH) {
        __m256i once = _mm256_cvtepu8_epi32(_mm_loadu_si64(fractions + x));
        __m256i weights = weights_of(_mm256_or_si256(once, _mm256_slli_epi32(once, 16)));
        store(row + x, lerp(load_nearby(source, indices + x), load_nearby(source + 1, indices + x),
                            _mm256_unpacklo_epi32(weights, weights),
                            _mm256_unpackhi_epi32(weights, weights)));
    }
}

static AVX2 void lerp_y(uint32_t *row, const uint32_t *upper, const uint32_t *lower, int fraction,
                        int count)
{
    __m256i weights = weights_of(_mm256_set1_epi16(fraction));
    for (ptrdiff_t x = 0; x < count; x += BLOCK_WIDTH) {
        __m256i pixels = load(upper + x);
        if (fraction != 0)
            pixels = lerp(pixels, load(lower + x), weights, weights);
        store(row + x, pixels);
    }
}

static AVX2_INLINE __m256i add_weighted(__m256i sum, __m256i pairs, __m256i weights)
{
    return _mm256_add_epi32(sum, _mm256_madd_epi16(pairs, weights));
}

static AVX2_INLINE __m256i narrow(__m256i low, __m256i high)
{
    return _mm256_packs_epi32(_mm256_srli_epi32(low, WEIGHT_BITS),
                              _mm256_srli_epi32(high, WEIGHT_BITS));
}

static AVX2 void average_y(uint32_t *row, const uint32_t *source, size_t stride,
                           const int16_t *weights, int taps, int count)
{
    __m256i zero = _mm256_setzero_si256(), half = _mm256_set1_epi32(1 << (WEIGHT_BITS - 1));
    for (int x = 0; x < count; x += BLOCK_WIDTH) {
        __m256i sums[] = {half, half, half, half};
        for (int tap = 0; tap < taps; tap += 2) {
            __m256i upper = load(source + tap * stride + x);
            __m256i lower = load(source + min_int(tap + 1, taps - 1) * stride + x);
            __m256i pair = _mm256_broadcastd_epi32(_mm_loadu_si32(weights + tap));
            __m256i low = _mm256_unpacklo_epi8(upper, lower),
                    high = _mm256_unpackhi_epi8(upper, lower);
            sums[0] = add_weighted(sums[0], _mm256_unpacklo_epi8(low, zero), pair);
            sums[1] = add_weighted(sums[1], _mm256_unpackhi_epi8(low, zero), pair);
            sums[2] = add_weighted(sums[2], _mm256_unpacklo_epi8(high, zero), pair);
            sums[3] = add_weighted(sums[3], _mm256_unpackhi_epi8(high, zero), pair);
        }
        store(row + x, _mm256_packus_epi16(narrow(sums[0], sums[1]), narrow(sums[2], sums[3])));
    }
}

static AVX2 void average_x(uint32_t *row, const uint32_t *source, const int32_t *indices,
                           const int16_t *weights, int taps, int count)
{
    __m128i interleave = _mm_setr_epi8(0, -1, 4, -1, 1, -1, 5, -1, 2, -1, 6, -1, 3, -1, 7, -1);
    for (int i = 0; i < count; i++, weights += taps) {
        __m128i sum = _mm_set1_epi32(1 << (WEIGHT_BITS - 1));
        for (int tap = 0; tap < taps; tap += 2) {
            __m128i pairs = _mm_shuffle_epi8(_mm_loadu_si64(source + indices[i] + tap), interleave);
            __m128i pair = _mm_broadcastd_epi32(_mm_loadu_si32(weights + tap));
            sum = _mm_add_epi32(sum, _mm_madd_epi16(pairs, pair));
        }
        sum = _mm_srli_epi32(sum, WEIGHT_BITS);
        sum = _mm_packs_epi32(sum, sum);
        row[i] = _mm_cvtsi128_si32(_mm_packus_epi16(sum, sum));
    }
}

void kernels_scale_with_avx2(struct kernels *kernels)
{
    kernels->nearest_x = nearest_x;
    kernels->lerp_x = lerp_x;
    kernels->lerp_y = lerp_y;
    kernels->average_y = average_y;
    kernels->average_x = average_x;
}

#endif
