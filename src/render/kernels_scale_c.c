/* The reference for scaling. */
#include <string.h>

#include "render/kernels.h"
#include "render/pixel_c.h"

static void nearest_x(uint32_t *row, const uint32_t *source, const int32_t *indices, int count)
{
    for (int i = 0; i < count; i++)
        row[i] = source[indices[i]];
}

static void lerp_x(uint32_t *row, const uint32_t *source, const int32_t *indices,
                   const uint8_t *fractions, int count)
{
    for (int i = 0; i < count; i++)
        row[i] = lerp(source[indices[i]], source[indices[i] + 1], fractions[i]);
}

static void lerp_y(uint32_t *restrict row, const uint32_t *upper, const uint32_t *lower,
                   int fraction, int count)
{
    if (fraction == 0)
        memcpy(row, upper, count * sizeof *row);
    else
        for (int x = 0; x < count; x++)
            row[x] = lerp(upper[x], lower[x], fraction);
}

static inline uint32_t average(const uint32_t *source, size_t stride, const int16_t *weights,
                               int taps)
{
    const uint32_t half = 1 << (WEIGHT_BITS - 1);
    uint32_t blue = half, green = half, red = half, alpha = half;
    for (int tap = 0; tap < taps; tap++) {
        uint32_t pixel = source[tap * stride], weight = (uint16_t)weights[tap];
        blue += (pixel & 0xff) * weight;
        green += (pixel >> 8 & 0xff) * weight;
        red += (pixel >> 16 & 0xff) * weight;
        alpha += (pixel >> 24) * weight;
    }
    return blue >> WEIGHT_BITS | green >> WEIGHT_BITS << 8 | red >> WEIGHT_BITS << 16 |
           alpha >> WEIGHT_BITS << 24;
}

static void average_y(uint32_t *row, const uint32_t *source, size_t stride, const int16_t *weights,
                      int taps, int count)
{
    for (int i = 0; i < count; i++)
        row[i] = average(source + i, stride, weights, taps);
}

static void average_x(uint32_t *row, const uint32_t *source, const int32_t *indices,
                      const int16_t *weights, int taps, int count)
{
    for (int i = 0; i < count; i++, weights += taps)
        row[i] = average(source + indices[i], 1, weights, taps);
}

void kernels_scale_with_c(struct kernels *kernels)
{
    kernels->nearest_x = nearest_x;
    kernels->lerp_x = lerp_x;
    kernels->lerp_y = lerp_y;
    kernels->average_y = average_y;
    kernels->average_x = average_x;
}
