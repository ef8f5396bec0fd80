/* Robert Penner's easing curves in fixed point, with the same result on every processor. */
#pragma once

#include "base/flicks.h"
#include "base/sine.h"

#define EASE_ONE SINE_ONE /* 2^30 */

/* After EASE_LINEAR, each shape has three curves in the order in, out, in-out. */
enum ease {
    EASE_LINEAR,
    EASE_IN_QUAD,
    EASE_OUT_QUAD,
    EASE_IN_OUT_QUAD,
    EASE_IN_CUBIC,
    EASE_OUT_CUBIC,
    EASE_IN_OUT_CUBIC,
    EASE_IN_SINE,
    EASE_OUT_SINE,
    EASE_IN_OUT_SINE,
    EASE_IN_BACK,
    EASE_OUT_BACK,
    EASE_IN_OUT_BACK,
    EASE_IN_ELASTIC,
    EASE_OUT_ELASTIC,
    EASE_IN_OUT_ELASTIC,
    EASE_IN_BOUNCE,
    EASE_OUT_BOUNCE,
    EASE_IN_OUT_BOUNCE,
    EASE_COUNT,
};

/*
 * The height of a curve, in 1/EASE_ONE, when `passed` of `duration` has gone by. It is exactly 0 up
 * to the start, and exactly EASE_ONE from the end on, also if the duration is 0. In between, the
 * back and elastic curves go beyond that range, by less than 0.38 on either side.
 */
int64_t ease_progress(enum ease ease, flicks passed, flicks duration);
