/* Q16.16: a place on the screen, to 1/65536 of a pixel. */
#pragma once

#include <stdint.h>

typedef int32_t fixed;

#define FIXED_ONE 65536

static inline fixed fixed_from_int(int pixels)
{
    return pixels * FIXED_ONE;
}

/* The nearest whole pixel, halves up. */
static inline int fixed_round(fixed value)
{
    return ((value >> 15) + 1) >> 1;
}
