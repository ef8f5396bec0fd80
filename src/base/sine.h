/* The sine in fixed point, with the same result on every processor. */
#pragma once

#include <stdint.h>

#define SINE_ONE (INT64_C(1) << 30)
#define QUARTER_TURN (UINT32_C(1) << 30)

/*
 * The angle is in 1/2^32 of a turn, and the result in 1/SINE_ONE, to within 1/100,000,000. It is
 * exact at each quarter turn.
 */
int64_t sine(uint32_t angle);

static inline int64_t cosine(uint32_t angle)
{
    return sine(angle + QUARTER_TURN);
}
