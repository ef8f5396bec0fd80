/* Turns and mirrors a stored picture so that it is upright. */
#pragma once

#include "image/budget.h"

/* The transform that makes a stored picture upright: first swap x and y, then mirror. */
struct orientation {
    bool swap, mirror_x, mirror_y;
};

static inline bool orientation_is_upright(struct orientation orientation)
{
    return !orientation.swap && !orientation.mirror_x && !orientation.mirror_y;
}

static inline struct size orientation_size(struct orientation orientation, struct size stored)
{
    return orientation.swap ? (struct size){stored.height, stored.width} : stored;
}

/* The pixel of the upright bitmap that is stored at this column and row. */
static inline color *orientation_pixel(struct orientation orientation, const struct bitmap *upright,
                                       int column, int row)
{
    int x = orientation.swap ? row : column, y = orientation.swap ? column : row;
    return bitmap_row(upright, orientation.mirror_y ? upright->height - 1 - y : y) +
           (orientation.mirror_x ? upright->width - 1 - x : x);
}

/* Makes an upright copy. On failure there is nothing to finish. */
bool orientation_apply(struct orientation orientation, const struct bitmap *stored,
                       struct bitmap *upright, struct budget *budget, struct error *error);
