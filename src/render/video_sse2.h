/* The functions of kernels_video_vector.c in SSE2. */
#pragma once

/* For each channel, the terms of U and V and the bias of a line's left and right half. */
struct chroma_terms {
    __m128i blue[2], green[2], red[2];
};

/* (sample - 128) << 8 */
static VECTOR_INLINE __m128i load_chroma(const uint8_t *samples)
{
    return _mm_unpacklo_epi8(_mm_setzero_si128(), _mm_loadu_si64(samples)) ^
           _mm_set1_epi16(INT16_MIN);
}

static VECTOR_INLINE __m128i chroma_term(__m128i samples, int16_t factor)
{
    return _mm_mulhi_epi16(samples, _mm_set1_epi16(factor));
}

static VECTOR_INLINE void spread_terms(__m128i halves[2], __m128i terms, int16_t bias)
{
    terms = _mm_add_epi16(terms, _mm_set1_epi16(bias));
    halves[0] = _mm_unpacklo_epi16(terms, terms);
    halves[1] = _mm_unpackhi_epi16(terms, terms);
}

static VECTOR_INLINE struct chroma_terms chroma_terms_of(const uint8_t *u_row, const uint8_t *v_row,
                                                         struct yuv_factors factors)
{
    __m128i u = load_chroma(u_row), v = load_chroma(v_row);
    struct chroma_terms terms;
    spread_terms(terms.blue, chroma_term(u, factors.blue_u), factors.bias);
    spread_terms(terms.green,
                 _mm_add_epi16(chroma_term(u, factors.green_u), chroma_term(v, factors.green_v)),
                 factors.bias);
    spread_terms(terms.red, chroma_term(v, factors.red_v), factors.bias);
    return terms;
}

static VECTOR_INLINE vector levels_of(const __m128i luma[2], const __m128i chroma[2])
{
    return (vector)_mm_packus_epi16(
        _mm_srai_epi16(_mm_add_epi16(luma[0], chroma[0]), YUV_TERM_BITS),
        _mm_srai_epi16(_mm_add_epi16(luma[1], chroma[1]), YUV_TERM_BITS));
}

static VECTOR_INLINE struct line_channels
line_channels_of(const uint8_t *y_row, const struct chroma_terms *terms, struct yuv_factors factors)
{
    __m128i y = (__m128i)vector_load(y_row), zero = _mm_setzero_si128();
    __m128i factor = _mm_set1_epi16(factors.y << (8 + YUV_TERM_BITS - YUV_LUMA_BITS));
    __m128i luma[] = {_mm_mulhi_epu16(_mm_unpacklo_epi8(zero, y), factor),
                      _mm_mulhi_epu16(_mm_unpackhi_epi8(zero, y), factor)};
    return (struct line_channels){levels_of(luma, terms->blue), levels_of(luma, terms->green),
                                  levels_of(luma, terms->red), vector_of(UINT32_MAX)};
}

static VECTOR_INLINE void put_line(uint32_t *to, struct line_channels line, bool stream)
{
    __m128i blue = (__m128i)line.blue, green = (__m128i)line.green;
    __m128i red = (__m128i)line.red, alpha = (__m128i)line.alpha;
    __m128i low[] = {_mm_unpacklo_epi8(blue, green), _mm_unpackhi_epi8(blue, green)};
    __m128i high[] = {_mm_unpacklo_epi8(red, alpha), _mm_unpackhi_epi8(red, alpha)};
    UNROLLED
    for (int i = 0; i < LINE_WIDTH / LANES; i++, to += LANES) {
        vector pixels = (vector)(i % 2 ? _mm_unpackhi_epi16(low[i / 2], high[i / 2])
                                       : _mm_unpacklo_epi16(low[i / 2], high[i / 2]));
        if (stream)
            vector_stream(to, pixels);
        else
            vector_store(to, pixels);
    }
}

static VECTOR_INLINE void add_levels(eight_sums sums[2], const uint8_t *levels)
{
    __m128i bytes = (__m128i)vector_load(levels);
    sums[0] += (eight_sums)_mm_unpacklo_epi8(bytes, _mm_setzero_si128());
    sums[1] += (eight_sums)_mm_unpackhi_epi8(bytes, _mm_setzero_si128());
}

/* Adds each two neighbours, times their weights, in two vectors of 16-bit lanes. */
static VECTOR_INLINE __m128i add_pairs(__m128i first, __m128i second, __m128i weights)
{
    return _mm_packs_epi32(_mm_madd_epi16(first, weights), _mm_madd_epi16(second, weights));
}

/* Two sums for each of four squares with a side of 3 or 4. */
static VECTOR_INLINE __m128i half_squares(const uint16_t *sums, ptrdiff_t side)
{
    return add_pairs(
        _mm_unpacklo_epi64(_mm_loadu_si64(sums), _mm_loadu_si64(sums + side)),
        _mm_unpacklo_epi64(_mm_loadu_si64(sums + 2 * side), _mm_loadu_si64(sums + 3 * side)),
        _mm_setr_epi16(1, 1, 1, side == 4, 1, 1, 1, side == 4));
}

static VECTOR_INLINE void put_averages(uint8_t *row, const uint16_t *sums, int side)
{
    const uint16_t *rest = sums + (ptrdiff_t)side * SHRINK_STEP / 2;
    __m128i ones = _mm_set1_epi16(1);
    __m128i total = side == 2
                        ? add_pairs((__m128i)vector_load(sums), (__m128i)vector_load(rest), ones)
                        : add_pairs(half_squares(sums, side), half_squares(rest, side), ones);
    __m128i levels = _mm_mulhi_epu16(_mm_add_epi16(total, _mm_set1_epi16(side * side / 2)),
                                     _mm_set1_epi16(UINT16_MAX / (side * side) + 1));
    _mm_storel_epi64((__m128i *)row, _mm_packus_epi16(levels, levels));
}
