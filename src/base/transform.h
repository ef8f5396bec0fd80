/* Affine transforms in fixed point: flip, scale, turn and move. */
#pragma once

#include "base/fit.h"
#include "base/fixed.h"
#include "base/rect.h"

/* No transform moves further than this, in 1/65536 px. It is 2^30 pixels. */
#define MAX_TRANSLATION (INT64_C(1) << 46)

/* The largest scale of a layer or a sprite. */
#define MAX_SCALE 1000

/* A point in 1/65536 px. Pixel (0, 0) reaches from 0 to FIXED_ONE on each axis. */
struct fine_point {
    int64_t x, y;
};

static inline struct fine_point fine_point_of(struct point point)
{
    return (struct fine_point){(int64_t)point.x * FIXED_ONE, (int64_t)point.y * FIXED_ONE};
}

static inline struct fine_point pixel_centre(struct point pixel)
{
    struct fine_point corner = fine_point_of(pixel);
    return (struct fine_point){corner.x + FIXED_ONE / 2, corner.y + FIXED_ONE / 2};
}

/* As fixed_round(), for a coordinate of a fine point. */
static inline int64_t fine_round(int64_t coordinate)
{
    return (coordinate + FIXED_ONE / 2) >> 16;
}

/*
 * Maps (x, y) to (xx * x + xy * y, yx * x + yy * y) + origin. The functions below saturate: a
 * factor at INT32_MAX either way, and a coordinate at MAX_TRANSLATION.
 */
struct transform {
    fixed xx, xy, yx, yy;
    struct fine_point origin;
};

#define TRANSFORM_IDENTITY ((struct transform){.xx = FIXED_ONE, .yy = FIXED_ONE})

static inline struct transform transform_translation(struct fine_point by)
{
    return (struct transform){.xx = FIXED_ONE, .yy = FIXED_ONE, .origin = by};
}

/* Whether it neither flips, scales nor turns. */
static inline bool transform_is_translation(const struct transform *transform)
{
    return transform->xx == FIXED_ONE && transform->yy == FIXED_ONE && transform->xy == 0 &&
           transform->yx == 0;
}

/* The factor by which it changes areas, in 1/2^32. It is negative if the transform flips. */
static inline int64_t transform_determinant(const struct transform *transform)
{
    return (int64_t)transform->xx * transform->yy - (int64_t)transform->xy * transform->yx;
}

/*
 * Scales about (0, 0), and then turns clockwise by `angle`, in 1/2^32 of a turn. A negative scale
 * flips. Quarter turns are exact.
 */
struct transform transform_scale_turn(fixed scale_x, fixed scale_y, uint32_t angle);

/*
 * Whether it copies pixels exactly, once its origin is on a whole pixel. That is so for flips and
 * quarter turns, and with FILTER_NEAREST also for whole scales.
 */
bool transform_can_copy(const struct transform *transform, enum filter filter);

static inline void transform_round_origin(struct transform *transform)
{
    transform->origin = (struct fine_point){fine_round(transform->origin.x) * FIXED_ONE,
                                            fine_round(transform->origin.y) * FIXED_ONE};
}

struct fine_point transform_point(const struct transform *transform, struct fine_point point);

/* The transform that applies `inner`, and then `outer`. */
struct transform transform_multiply(const struct transform *outer, const struct transform *inner);

/* Finds the point that the transform maps to `point`. False if it maps everything onto a line. */
bool transform_inverse_point(const struct transform *transform, struct fine_point point,
                             struct fine_point *source);
