/*
 * Scene time is counted in flicks, 705,600,000 to the second. A millisecond is a whole number of
 * them, and so is a frame at 24, 25, 30, 50, 60, 60000/1001, 120 or 144 Hz, so that times which
 * coincide on paper coincide here. 64 bits hold four centuries.
 */
#pragma once

#include <stdint.h>

typedef int64_t flicks;

#define FLICKS_PER_MS INT64_C(705600)
#define FLICKS_PER_SECOND (1000 * FLICKS_PER_MS)
#define LONGEST_TIME (FLICKS_PER_SECOND * 86400 * 36500)
#define NEVER INT64_MAX
