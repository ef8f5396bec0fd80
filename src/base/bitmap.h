/* Decoded pixels, before they are made into a picture for drawing. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/rect.h"

/* 0xAARRGGBB with straight (not premultiplied) alpha. */
typedef uint32_t color;

#define COLOR_BLACK 0xff000000u
#define COLOR_WHITE 0xffffffffu

/* Rows from the top, with no gaps. free(bitmap.pixels) releases it. */
struct bitmap {
    int width, height;
    color *pixels;
};

static inline uint64_t bitmap_bytes(struct size size)
{
    return (uint64_t)size.width * size.height * sizeof(color);
}

static inline struct size bitmap_size(const struct bitmap *bitmap)
{
    return (struct size){bitmap->width, bitmap->height};
}

static inline color *bitmap_row(const struct bitmap *bitmap, int y)
{
    return bitmap->pixels + (size_t)y * bitmap->width;
}

/* a * b / 255, rounded to the nearest. */
static inline uint32_t multiply_255(uint32_t a, uint32_t b)
{
    uint32_t product = a * b + 128;
    return (product + (product >> 8)) >> 8;
}

static inline uint32_t premultiply(color straight)
{
    uint32_t alpha = straight >> 24;
    return alpha << 24 | multiply_255(straight >> 16 & 0xff, alpha) << 16 |
           multiply_255(straight >> 8 & 0xff, alpha) << 8 | multiply_255(straight & 0xff, alpha);
}

/* Multiplies two colours channel by channel, alpha included. */
static inline color color_multiply(color a, color b)
{
    color product = 0;
    for (int shift = 0; shift < 32; shift += 8)
        product |= multiply_255(a >> shift & 0xff, b >> shift & 0xff) << shift;
    return product;
}
