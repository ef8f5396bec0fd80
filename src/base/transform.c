#include "base/transform.h"

#include <stdlib.h>

#include "base/sine.h"

static int64_t limit_coordinate(int64_t value)
{
    return clamp64(value, -MAX_TRANSLATION, MAX_TRANSLATION);
}

/* value / divisor as a factor of a transform. Halves round away from 0, so a flip is symmetric. */
static fixed factor_of(int64_t value, int64_t divisor)
{
    int64_t rounded = value / divisor + value % divisor * 2 / divisor;
    return clamp64(rounded, -INT32_MAX, INT32_MAX);
}

struct transform transform_scale_turn(fixed scale_x, fixed scale_y, uint32_t angle)
{
    int64_t along = cosine(angle), across = sine(angle);
    return (struct transform){
        .xx = factor_of(scale_x * along, SINE_ONE),
        .xy = factor_of(scale_y * -across, SINE_ONE),
        .yx = factor_of(scale_x * across, SINE_ONE),
        .yy = factor_of(scale_y * along, SINE_ONE),
    };
}

bool transform_can_copy(const struct transform *transform, enum filter filter)
{
    return (transform->xx | transform->xy | transform->yx | transform->yy) % FIXED_ONE == 0 &&
           (filter == FILTER_NEAREST ||
            llabs(transform_determinant(transform)) == (int64_t)FIXED_ONE * FIXED_ONE);
}

/* Whole pixels and the fraction are multiplied separately, so that the product fits in 64 bits. */
static int64_t scaled(fixed factor, int64_t coordinate)
{
    coordinate = limit_coordinate(coordinate);
    return factor * (coordinate >> 16) + ((factor * (coordinate & 0xffff) + FIXED_ONE / 2) >> 16);
}

struct fine_point transform_point(const struct transform *transform, struct fine_point point)
{
    return (struct fine_point){
        limit_coordinate(scaled(transform->xx, point.x) + scaled(transform->xy, point.y) +
                         transform->origin.x),
        limit_coordinate(scaled(transform->yx, point.x) + scaled(transform->yy, point.y) +
                         transform->origin.y),
    };
}

static fixed dot(int64_t a, int64_t b, int64_t c, int64_t d)
{
    return factor_of(a * b + c * d, FIXED_ONE);
}

struct transform transform_multiply(const struct transform *outer, const struct transform *inner)
{
    return (struct transform){
        .xx = dot(outer->xx, inner->xx, outer->xy, inner->yx),
        .xy = dot(outer->xx, inner->xy, outer->xy, inner->yy),
        .yx = dot(outer->yx, inner->xx, outer->yy, inner->yx),
        .yy = dot(outer->yx, inner->xy, outer->yy, inner->yy),
        .origin = transform_point(outer, inner->origin),
    };
}

/* `determinant` is in 1/2^32. */
static int64_t divided(int64_t value, int64_t determinant)
{
    int64_t sign = determinant < 0 ? -1 : 1;
    return limit_coordinate(mul_div_floor(value * sign, INT64_C(1) << 32, determinant * sign));
}

bool transform_inverse_point(const struct transform *transform, struct fine_point point,
                             struct fine_point *source)
{
    int64_t determinant = transform_determinant(transform);
    if (determinant == 0)
        return false;
    int64_t x = point.x - transform->origin.x, y = point.y - transform->origin.y;
    source->x = divided(scaled(transform->yy, x) - scaled(transform->xy, y), determinant);
    source->y = divided(scaled(transform->xx, y) - scaled(transform->yx, x), determinant);
    return true;
}
