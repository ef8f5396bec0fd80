/* A side of a rectangle, such as the one towards which a gradient runs or a bar fills. */
#pragma once

#include <stdbool.h>

enum side {
    SIDE_RIGHT,
    SIDE_LEFT,
    SIDE_BOTTOM,
    SIDE_TOP,
};

static inline bool side_is_top_or_bottom(enum side side)
{
    return side == SIDE_TOP || side == SIDE_BOTTOM;
}

static inline bool side_is_top_or_left(enum side side)
{
    return side == SIDE_TOP || side == SIDE_LEFT;
}

static inline enum side side_opposite(enum side side)
{
    static const enum side opposites[] = {[SIDE_RIGHT] = SIDE_LEFT,
                                          [SIDE_LEFT] = SIDE_RIGHT,
                                          [SIDE_BOTTOM] = SIDE_TOP,
                                          [SIDE_TOP] = SIDE_BOTTOM};
    return opposites[side];
}
