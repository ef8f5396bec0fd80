/*
 * Video frames in AVX2, two lines of each of two rows at a time. A vector of levels holds pixels
 * 0-3, 8-11, 16-19 and 24-27 in its low half and the others in its high half, so that the channels
 * unpack to pixels in order.
 */
#include "render/kernels.h"

#ifdef KERNELS_X86

#include "render/pixel_avx2.h"

/* For each channel, the terms of U and V and the bias of the first and the second line. */
struct chroma_terms {
    __m256i blue[2], green[2], red[2];
};

static AVX2_INLINE __m256i load_levels(const uint8_t *levels)
{
    return _mm256_permutevar8x32_epi32(load(levels), _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
}

/* (sample - 128) << 8 */
static AVX2_INLINE __m256i load_chroma(const uint8_t *samples)
{
    __m256i order = _mm256_setr_epi8(-1, 0, -1, 1, -1, 4, -1, 5, -1, 8, -1, 9, -1, 12, -1, 13, -1,
                                     2, -1, 3, -1, 6, -1, 7, -1, 10, -1, 11, -1, 14, -1, 15);
    __m256i both = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)samples));
    return _mm256_shuffle_epi8(both, order) ^ _mm256_set1_epi16(INT16_MIN);
}

static AVX2_INLINE __m256i chroma_term(__m256i samples, int16_t factor)
{
    return _mm256_mulhi_epi16(samples, _mm256_set1_epi16(factor));
}

static AVX2_INLINE void spread_terms(__m256i lines[2], __m256i terms, int16_t bias)
{
    terms = _mm256_add_epi16(terms, _mm256_set1_epi16(bias));
    lines[0] = _mm256_unpacklo_epi16(terms, terms);
    lines[1] = _mm256_unpackhi_epi16(terms, terms);
}

static AVX2_INLINE struct chroma_terms chroma_terms_of(const uint8_t *u_row, const uint8_t *v_row,
                                                       struct yuv_factors factors)
{
    __m256i u = load_chroma(u_row), v = load_chroma(v_row);
    struct chroma_terms terms;
    spread_terms(terms.blue, chroma_term(u, factors.blue_u), factors.bias);
    spread_terms(terms.green,
                 _mm256_add_epi16(chroma_term(u, factors.green_u), chroma_term(v, factors.green_v)),
                 factors.bias);
    spread_terms(terms.red, chroma_term(v, factors.red_v), factors.bias);
    return terms;
}

static AVX2_INLINE __m256i levels_of(const __m256i luma[2], const __m256i chroma[2])
{
    return _mm256_packus_epi16(
        _mm256_srai_epi16(_mm256_add_epi16(luma[0], chroma[0]), YUV_TERM_BITS),
        _mm256_srai_epi16(_mm256_add_epi16(luma[1], chroma[1]), YUV_TERM_BITS));
}

/* What a loop is compiled for. */
struct variant {
    bool has_alpha, stream;
};

/* Converts one or two lines of both rows, from column `x`. */
static AVX2_INLINE void convert_lines(const struct row_pair *rows, ptrdiff_t x, int lines,
                                      struct yuv_factors factors, struct variant variant)
{
    const struct chroma_terms terms = chroma_terms_of(rows->u + x / 2, rows->v + x / 2, factors);
    const __m256i factor = _mm256_set1_epi16(factors.y << (8 + YUV_TERM_BITS - YUV_LUMA_BITS));
#pragma GCC unroll 2
    for (int row = 0; row < 2; row++) {
        __m256i y = load_levels(rows->y[row] + x), zero = _mm256_setzero_si256();
        __m256i luma[] = {_mm256_mulhi_epu16(_mm256_unpacklo_epi8(zero, y), factor),
                          _mm256_mulhi_epu16(_mm256_unpackhi_epi8(zero, y), factor)};
        __m256i blue = levels_of(luma, terms.blue), green = levels_of(luma, terms.green);
        __m256i red = levels_of(luma, terms.red), alpha = _mm256_set1_epi8(-1);
        if (variant.has_alpha) {
            alpha = load_levels(rows->alpha[row] + x);
            blue = multiply(blue, even_bytes(alpha), odd_bytes(alpha));
            green = multiply(green, even_bytes(alpha), odd_bytes(alpha));
            red = multiply(red, even_bytes(alpha), odd_bytes(alpha));
        }
        __m256i low[] = {_mm256_unpacklo_epi8(blue, green), _mm256_unpackhi_epi8(blue, green)};
        __m256i high[] = {_mm256_unpacklo_epi8(red, alpha), _mm256_unpackhi_epi8(red, alpha)};
        __m256i *to = (__m256i *)(rows->to[row] + x);
#pragma GCC unroll 4
        for (int i = 0; i < 2 * lines; i++) {
            __m256i pixels = i % 2 ? _mm256_unpackhi_epi16(low[i / 2], high[i / 2])
                                   : _mm256_unpacklo_epi16(low[i / 2], high[i / 2]);
            if (variant.stream)
                _mm256_stream_si256(to + i, pixels);
            else
                store_row(to + i, pixels);
        }
    }
}

static AVX2_INLINE void convert(uint32_t *to, ptrdiff_t stride, const struct video_frame *frame,
                                struct rect part, struct variant variant)
{
    const struct yuv_factors factors = yuv_factors_of(frame);
    while (part.height > 0) {
        const struct row_pair rows = take_row_pair(frame, &part, &to, stride);
        int x = 0;
        for (; x + LINE_WIDTH < part.width; x += 2 * LINE_WIDTH)
            convert_lines(&rows, x, 2, factors, variant);
        if (x < part.width)
            convert_lines(&rows, x, 1, factors, variant);
    }
}

static AVX2 void convert_video(uint32_t *to, ptrdiff_t stride, const struct video_frame *frame,
                               struct rect part)
{
    if (frame->planes[VIDEO_ALPHA])
        convert(to, stride, frame, part, (struct variant){.has_alpha = true});
    else
        convert(to, stride, frame, part, (struct variant){0});
}

static AVX2 void store_video(uint32_t *to, ptrdiff_t stride, const struct video_frame *frame,
                             struct rect part)
{
    if (((uintptr_t)to | stride * sizeof *to) % LINE_BYTES == 0)
        convert(to, stride, frame, part, (struct variant){.stream = true});
    else
        convert_video(to, stride, frame, part);
}

void kernels_video_with_avx2(struct kernels *kernels)
{
    kernels->convert_video = convert_video;
    kernels->store_video = store_video;
}

#endif
