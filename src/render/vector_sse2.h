/* The functions of vector.h in SSE2. Even and odd channels are processed apart, in 16-bit lanes. */
#pragma once

#include <emmintrin.h>

typedef uint16_t half_vector __attribute__((vector_size(16)));

static VECTOR_INLINE vector vector_load(const void *address)
{
    return (vector)_mm_loadu_si128(address);
}

static VECTOR_INLINE void vector_store(void *address, vector words)
{
    _mm_storeu_si128(address, (__m128i)words);
}

static VECTOR_INLINE void vector_stream(void *address, vector words)
{
    _mm_stream_si128(address, (__m128i)words);
}

static VECTOR_INLINE void vector_flush(void)
{
    _mm_sfence();
}

static VECTOR_INLINE __m128 load_pairs(const uint32_t *first, const uint32_t *second)
{
    return (__m128)_mm_unpacklo_epi64(_mm_loadu_si64(first), _mm_loadu_si64(second));
}

static VECTOR_INLINE struct vector_pair vector_gather(const uint32_t *source,
                                                      const int32_t *indices)
{
    __m128 low = load_pairs(source + indices[0], source + indices[1]);
    __m128 high = load_pairs(source + indices[2], source + indices[3]);
    return (struct vector_pair){(vector)_mm_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0)),
                                (vector)_mm_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1))};
}

/* Clamps the column and the row as two 16-bit lanes, and multiplies and adds them at once. */
static VECTOR_INLINE vector vector_texture_offsets(vector u, vector v, struct texture texture)
{
    __m128i both = (__m128i)(u >> 16 | (v & 0xffff0000));
    both = _mm_min_epi16(both, _mm_set1_epi32(texture.size.height << 16 | texture.size.width));
    both = _mm_max_epi16(both, _mm_set1_epi16(-TEXTURE_MARGIN));
    return (vector)_mm_madd_epi16(both, _mm_set1_epi32(texture.stride << 16 | 1));
}

static VECTOR_INLINE unsigned vector_lanes_in_use(vector first, vector second)
{
    return (_mm_movemask_ps((__m128)(first == 0)) | _mm_movemask_ps((__m128)(second == 0)) << 4) ^
           0xff;
}

static VECTOR_INLINE vector vector_reverse(vector words)
{
    return (vector)_mm_shuffle_epi32((__m128i)words, _MM_SHUFFLE(0, 1, 2, 3));
}

static VECTOR_INLINE void vector_transpose(vector rows[LANES])
{
    __m128i a = (__m128i)rows[0], b = (__m128i)rows[1], c = (__m128i)rows[2], d = (__m128i)rows[3];
    __m128i ab_low = _mm_unpacklo_epi32(a, b), ab_high = _mm_unpackhi_epi32(a, b);
    __m128i cd_low = _mm_unpacklo_epi32(c, d), cd_high = _mm_unpackhi_epi32(c, d);
    rows[0] = (vector)_mm_unpacklo_epi64(ab_low, cd_low);
    rows[1] = (vector)_mm_unpackhi_epi64(ab_low, cd_low);
    rows[2] = (vector)_mm_unpacklo_epi64(ab_high, cd_high);
    rows[3] = (vector)_mm_unpackhi_epi64(ab_high, cd_high);
}

static VECTOR_INLINE half_vector even_bytes(vector pixels)
{
    return (half_vector)pixels & 0xff;
}

static VECTOR_INLINE half_vector odd_bytes(vector pixels)
{
    return (half_vector)pixels >> 8;
}

static VECTOR_INLINE vector join_bytes(half_vector even, half_vector odd)
{
    return (vector)(even | odd << 8);
}

static VECTOR_INLINE half_vector scale_levels(half_vector a, half_vector b)
{
    return (half_vector)_mm_mulhi_epu16((__m128i)(a * b + 128), _mm_set1_epi16(257));
}

static VECTOR_INLINE vector vector_multiply(vector pixels, vector factors)
{
    return join_bytes(scale_levels(even_bytes(pixels), even_bytes(factors)),
                      scale_levels(odd_bytes(pixels), odd_bytes(factors)));
}

static VECTOR_INLINE vector vector_attenuate(vector pixels, vector front)
{
    vector once = ~front >> 24;
    half_vector through = (half_vector)(once | once << 16);
    return join_bytes(scale_levels(even_bytes(pixels), through),
                      scale_levels(odd_bytes(pixels), through));
}

static VECTOR_INLINE vector vector_fractions(const uint8_t *fractions)
{
    __m128i once = _mm_unpacklo_epi8(_mm_loadu_si32(fractions), _mm_setzero_si128());
    return (vector)_mm_unpacklo_epi16(once, once);
}

static VECTOR_INLINE vector vector_add_saturating(vector first, vector second)
{
    return (vector)_mm_adds_epu8((__m128i)first, (__m128i)second);
}

static VECTOR_INLINE vector vector_levels(const uint8_t *levels)
{
    return vector_fractions(levels);
}

static VECTOR_INLINE half_vector mix_levels(half_vector from, half_vector to, half_vector levels)
{
    half_vector sum = from * (levels ^ 255) + to * levels;
    return (half_vector)_mm_mulhi_epu16((__m128i)(sum + 128), _mm_set1_epi16(257));
}

static VECTOR_INLINE vector vector_mix(vector from, vector to, vector levels)
{
    return join_bytes(mix_levels(even_bytes(from), even_bytes(to), (half_vector)levels),
                      mix_levels(odd_bytes(from), odd_bytes(to), (half_vector)levels));
}

static VECTOR_INLINE vector vector_spread_fractions(vector fractions)
{
    return fractions | fractions << 16;
}

static VECTOR_INLINE half_vector lerp_levels(half_vector from, half_vector to,
                                             half_vector fractions)
{
    half_vector change = (to - from) * fractions + (1 << (FRACTION_BITS - 1));
    return from + (half_vector)_mm_srai_epi16((__m128i)change, FRACTION_BITS);
}

struct unpacked {
    half_vector even, odd;
};

static VECTOR_INLINE struct unpacked unpack(vector pixels)
{
    return (struct unpacked){even_bytes(pixels), odd_bytes(pixels)};
}

static VECTOR_INLINE vector vector_pack(struct unpacked pixels)
{
    return join_bytes(pixels.even, pixels.odd);
}

static VECTOR_INLINE struct unpacked vector_lerp_unpacked(struct unpacked from, struct unpacked to,
                                                          vector fractions)
{
    return (struct unpacked){lerp_levels(from.even, to.even, (half_vector)fractions),
                             lerp_levels(from.odd, to.odd, (half_vector)fractions)};
}

static VECTOR_INLINE vector vector_lerp(vector from, vector to, vector fractions)
{
    return vector_pack(vector_lerp_unpacked(unpack(from), unpack(to), fractions));
}

static VECTOR_INLINE struct unpacked vector_lerp_pairs(const uint32_t *source,
                                                       const int32_t *indices, vector fractions)
{
    struct vector_pair ends = vector_gather(source, indices);
    return vector_lerp_unpacked(unpack(ends.first), unpack(ends.second), fractions);
}

/* The channels of two pixels are interleaved, so that one instruction multiplies and adds them. */
static VECTOR_INLINE vector weigh(__m128i interleaved, const int16_t *weights)
{
    return (vector)_mm_madd_epi16(interleaved, _mm_shuffle_epi32(_mm_loadu_si32(weights), 0));
}

static VECTOR_INLINE vector vector_weigh_x(vector sum, const uint32_t *pixels,
                                           const int16_t *weights)
{
    __m128i bytes = _mm_unpacklo_epi8(_mm_loadu_si32(pixels), _mm_loadu_si32(pixels + 1));
    return sum + weigh(_mm_unpacklo_epi8(bytes, _mm_setzero_si128()), weights);
}

static VECTOR_INLINE void vector_weigh_y(vector sums[LANES], vector upper, vector lower,
                                         const int16_t *weights)
{
    __m128i zero = _mm_setzero_si128();
    __m128i low = _mm_unpacklo_epi8((__m128i)upper, (__m128i)lower);
    __m128i high = _mm_unpackhi_epi8((__m128i)upper, (__m128i)lower);
    sums[0] += weigh(_mm_unpacklo_epi8(low, zero), weights);
    sums[1] += weigh(_mm_unpackhi_epi8(low, zero), weights);
    sums[2] += weigh(_mm_unpacklo_epi8(high, zero), weights);
    sums[3] += weigh(_mm_unpackhi_epi8(high, zero), weights);
}

static VECTOR_INLINE __m128i round_sum(vector sum)
{
    return (__m128i)((sum + (1 << (WEIGHT_BITS - 1))) >> WEIGHT_BITS);
}

static VECTOR_INLINE vector vector_round_sums(const vector sums[LANES])
{
    return (vector)_mm_packus_epi16(_mm_packs_epi32(round_sum(sums[0]), round_sum(sums[1])),
                                    _mm_packs_epi32(round_sum(sums[2]), round_sum(sums[3])));
}
