/* Q16.16 fixed point: a coordinate in 1/65536 of a pixel. */
#pragma once

#include <stdint.h>

typedef int32_t fixed;

#define FIXED_ONE 65536

static inline fixed fixed_from_int(int pixels)
{
    return pixels * FIXED_ONE;
}

/* Rounds to the nearest whole pixel, with halves rounded up. */
static inline int fixed_round(fixed value)
{
    return ((value >> 15) + 1) >> 1;
}
