/* Arithmetic on premultiplied pixels, for the plain C kernels. */
#pragma once

#include "base/bitmap.h"
#include "render/kernels.h"

#define EVEN_BYTES 0x00ff00ffu

/* multiply_255() of the two even bytes of a word. */
static inline uint32_t scale_pair(uint32_t pair, uint32_t level)
{
    uint32_t product = (pair & EVEN_BYTES) * level + 0x00800080;
    return (product + (product >> 8 & EVEN_BYTES)) >> 8 & EVEN_BYTES;
}

/* No channel of a premultiplied pixel is above its alpha, so the sum never carries. */
static inline uint32_t over(uint32_t front, uint32_t back)
{
    uint32_t through = ~front >> 24;
    return front + (scale_pair(back, through) | scale_pair(back >> 8, through) << 8);
}

static inline uint32_t multiply(uint32_t pixel, uint32_t factor)
{
    uint32_t product = 0;
    for (int shift = 0; shift < 32; shift += 8)
        product |= multiply_255(pixel >> shift & 0xff, factor >> shift & 0xff) << shift;
    return product;
}

/* Interpolates bytes 0 and 2 of two words. */
static inline uint32_t lerp_pair(uint32_t from, uint32_t to, uint32_t fraction)
{
    const uint32_t whole = 1 << FRACTION_BITS, halves = 0x00010001 * whole / 2;
    uint32_t sum = (from & EVEN_BYTES) * (whole - fraction) + (to & EVEN_BYTES) * fraction;
    return (sum + halves) >> FRACTION_BITS & EVEN_BYTES;
}

static inline uint32_t lerp(uint32_t from, uint32_t to, uint32_t fraction)
{
    return lerp_pair(from, to, fraction) | lerp_pair(from >> 8, to >> 8, fraction) << 8;
}

/* Adds the even bytes of two words. A sum above 255 becomes 255. */
static inline uint32_t add_pairs(uint32_t first, uint32_t second)
{
    uint32_t sum = (first & EVEN_BYTES) + (second & EVEN_BYTES);
    return (sum | (sum >> 8 & EVEN_BYTES) * 0xff) & EVEN_BYTES;
}

static inline uint32_t blend_pixel(uint32_t front, uint32_t back, enum blend blend)
{
    if (blend == BLEND_ADD)
        return add_pairs(front, back) | add_pairs(front >> 8, back >> 8) << 8;
    if (blend == BLEND_MULTIPLY)
        return multiply(back, front + (~front >> 24) * 0x01010101);
    return over(front, back);
}
