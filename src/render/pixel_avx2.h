/* Arithmetic on rows of 8 premultiplied pixels, for the AVX2 kernels. */
#pragma once

#include <immintrin.h>

#include "render/kernels.h"

#define AVX2 __attribute__((target("avx2,bmi,bmi2")))
#define AVX2_INLINE AVX2 __attribute__((always_inline)) inline

static AVX2_INLINE __m256i load(const void *address)
{
    return _mm256_loadu_si256(address);
}

static AVX2_INLINE void store_row(void *address, __m256i pixels)
{
    _mm256_storeu_si256(address, pixels);
}

/* multiply_255() in 16-bit lanes. */
static AVX2_INLINE __m256i scale(__m256i a, __m256i b)
{
    __m256i product = _mm256_add_epi16(_mm256_mullo_epi16(a, b), _mm256_set1_epi16(128));
    return _mm256_mulhi_epu16(product, _mm256_set1_epi16(257));
}

/* A pixel's channels in 16-bit lanes: blue and red, or green and alpha. */
static AVX2_INLINE __m256i even_bytes(__m256i pixels)
{
    return _mm256_and_si256(pixels, _mm256_set1_epi16(0xff));
}

static AVX2_INLINE __m256i odd_bytes(__m256i pixels)
{
    return _mm256_srli_epi16(pixels, 8);
}

static AVX2_INLINE __m256i multiply(__m256i pixels, __m256i even, __m256i odd)
{
    return _mm256_or_si256(scale(even_bytes(pixels), even),
                           _mm256_slli_epi16(scale(odd_bytes(pixels), odd), 8));
}

/* 255 minus the alpha of each pixel, in both of its 16-bit lanes. */
static AVX2_INLINE __m256i transparency(__m256i pixels)
{
    __m256i spread_alpha = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(3, -1, 3, -1, 7, -1, 7, -1, 11, -1, 11, -1, 15, -1, 15, -1));
    return _mm256_shuffle_epi8(_mm256_xor_si256(pixels, _mm256_set1_epi8(-1)), spread_alpha);
}

static AVX2 inline __m256i over(__m256i front, __m256i back)
{
    __m256i through = transparency(front);
    return _mm256_add_epi8(front, multiply(back, through, through));
}

static AVX2_INLINE __m256i blend_row(__m256i front, __m256i back, enum blend blend)
{
    if (blend == BLEND_ADD)
        return _mm256_adds_epu8(front, back);
    if (blend == BLEND_NORMAL)
        return over(front, back);
    __m256i through = transparency(front);
    return multiply(back, _mm256_add_epi16(even_bytes(front), through),
                    _mm256_add_epi16(odd_bytes(front), through));
}
