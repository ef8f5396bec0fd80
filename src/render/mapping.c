#include "render/mapping.h"

#include <stdlib.h>

#include "render/kernels.h"

/* With longer steps, the largest picture is less than a pixel thick, and nothing is drawn. */
#define MAX_STEP (MAX_SIDE * MAPPING_ONE)

/* With longer steps, a block's coordinates do not fit a kernel, and FILTER_SMOOTH is used. */
#define MAX_NEAREST_STEP (1024 * MAPPING_ONE)

/* A picture that starts more of its own pixels than this from the scene cannot reach it. */
#define MAX_START (INT64_C(1) << 30)

/* Kernels cut a coordinate to FRACTION_BITS. With this added, that rounds to the nearest. */
#define HALF_FRACTION (MAPPING_ONE >> (FRACTION_BITS + 1))

/* factor * coordinate / divisor, with its remainder. */
struct quotient {
    int64_t whole, remainder;
};

static struct quotient divide(int64_t factor, int64_t coordinate, int64_t divisor)
{
    int64_t whole = mul_div_floor(factor, coordinate, divisor);
    /* Both products may wrap around, but their difference is in range. */
    return (struct quotient){whole, (uint64_t)factor * coordinate - (uint64_t)whole * divisor};
}

/*
 * Sets the axis to (a * x + b * y) / determinant, where (x, y) leads from `origin` to the centre of
 * a pixel. False if the picture is too thin or too far away to show.
 */
static bool solve_axis(struct mapping_axis *axis, int64_t a, int64_t b, int64_t determinant,
                       struct fine_point origin)
{
    /* Rounding up puts a centre that is exactly between two pixels in the second, all over. */
    axis->per_x = mul_div_ceil(a, MAPPING_ONE * FIXED_ONE, determinant);
    axis->per_y = mul_div_ceil(b, MAPPING_ONE * FIXED_ONE, determinant);
    if (llabs(axis->per_x) > MAX_STEP || llabs(axis->per_y) > MAX_STEP)
        return false;
    struct quotient x = divide(a, FIXED_ONE / 2 - origin.x, determinant);
    struct quotient y = divide(-b, FIXED_ONE / 2 - origin.y, determinant);
    if (llabs(x.whole - y.whole) > MAX_START)
        return false;
    axis->start = (x.whole - y.whole) * MAPPING_ONE +
                  mul_div_ceil(x.remainder - y.remainder, MAPPING_ONE, determinant);
    return true;
}

/* Sets `u` and `v` to positions in the picture, from its origin. */
static bool invert(struct mapping *mapping, const struct transform *t)
{
    int64_t determinant = (int64_t)t->xx * t->yy - (int64_t)t->xy * t->yx;
    int64_t sign = determinant < 0 ? -1 : 1;
    return determinant != 0 &&
           solve_axis(&mapping->u, sign * t->yy, -sign * t->xy, sign * determinant, t->origin) &&
           solve_axis(&mapping->v, -sign * t->yx, sign * t->xx, sign * determinant, t->origin);
}

/* The square of the longest step along the axis, in 1/2^32. */
static int64_t squared_step(const struct mapping_axis *axis)
{
    int64_t x = axis->per_x / FIXED_ONE, y = axis->per_y / FIXED_ONE;
    return x * x + y * y;
}

static bool steps_exceed(const struct mapping_axis *axis, int64_t limit)
{
    return squared_step(axis) > (limit / FIXED_ONE) * (limit / FIXED_ONE);
}

/* Whether every pixel of the scene has its centre on that of a pixel of the picture. */
static bool hits_centres(const struct mapping_axis *axis)
{
    return (uint32_t)axis->start == MAPPING_ONE / 2 &&
           llabs(axis->per_x) + llabs(axis->per_y) == MAPPING_ONE &&
           (axis->per_x == 0 || axis->per_y == 0);
}

static enum filter choose_filter(const struct mapping *mapping, const struct mapping_batch *batch)
{
    if (batch->filter == FILTER_SMOOTH)
        return hits_centres(&mapping->u) && hits_centres(&mapping->v) ? FILTER_NEAREST
                                                                      : FILTER_SMOOTH;
    /* The part of a video frame under a tile must fit a patch. */
    int64_t limit = mapping->picture->video ? MAX_SMOOTH_STEP : MAX_NEAREST_STEP;
    return steps_exceed(&mapping->u, limit) || steps_exceed(&mapping->v, limit) ? FILTER_SMOOTH
                                                                                : FILTER_NEAREST;
}

/*
 * Below half size, returns the nearest of 2, 3, 4, 6, 8, 12 and so on to the length of a step. A
 * step in the mipmap is then 0.8 to 1.25 pixels, so a thin line neither flickers nor blurs much.
 * Joined items use only powers of two, which divide the size of most tiles.
 */
static int choose_factor(const struct mapping_axis *axis, bool joined)
{
    if (!steps_exceed(axis, MAX_SMOOTH_STEP))
        return 1;
    int64_t square = squared_step(axis) >> 32;
    for (int64_t factor = 2, next;; factor = next) {
        next = joined ? factor * 2 : factor % 3 == 0 ? factor / 3 * 4 : factor / 2 * 3;
        if (square < factor * next)
            return factor;
    }
}

/* `first` is the start of the same axis of the batch's first item. */
static struct mipmap_axis reduce_axis(struct mapping_axis *axis, bool joined, int64_t first)
{
    int factor = choose_factor(axis, joined), phase = 0;
    if (factor > 1) {
        if (joined)
            phase = floor_mod((first >> 32) - (axis->start >> 32), factor);
        axis->start = floor_div(axis->start + phase * MAPPING_ONE, factor);
        axis->per_x /= factor;
        axis->per_y /= factor;
    }
    return (struct mipmap_axis){factor, phase};
}

struct range {
    int64_t low, high;
};

/* The part of the picture's axis that can colour a sample, in half pixels. */
static struct range reach(struct mipmap_axis axis, int first, int length, enum filter filter)
{
    int64_t low = 2 * ((int64_t)first * axis.factor - axis.phase);
    int soft_edge = filter == FILTER_SMOOTH ? axis.factor : 0;
    return (struct range){low - soft_edge, low + 2 * (int64_t)length * axis.factor + soft_edge};
}

/* The pixels of the clip that have their centre at a * u + b * v + origin, for some u and v. */
static struct range pixels_under(int64_t a, struct range u, int64_t b, struct range v,
                                 int64_t origin, enum filter filter, struct range clip)
{
    int64_t low = (min64(a * u.low, a * u.high) + min64(b * v.low, b * v.high)) / 2;
    int64_t high = (max64(a * u.low, a * u.high) + max64(b * v.low, b * v.high)) / 2;
    /* A kernel's coordinates are off by less than 1/2^14 pixel, which can cross a hard edge. */
    int64_t slack = filter == FILTER_NEAREST ? ((llabs(a) + llabs(b)) >> 14) + 2 : 0;
    return (struct range){
        clamp64((origin + low - slack + FIXED_ONE / 2) >> 16, clip.low, clip.high),
        clamp64((origin + high + slack + FIXED_ONE / 2 - 1) >> 16, clip.low, clip.high)};
}

static struct box bounds_of(const struct mapping *mapping, const struct transform *t,
                            struct rect box, struct rect clip)
{
    struct range u = reach(mapping->level.x, box.x, box.width, mapping->filter);
    struct range v = reach(mapping->level.y, box.y, box.height, mapping->filter);
    struct range x = pixels_under(t->xx, u, t->xy, v, t->origin.x, mapping->filter,
                                  (struct range){clip.x, clip.x + clip.width});
    struct range y = pixels_under(t->yx, u, t->yy, v, t->origin.y, mapping->filter,
                                  (struct range){clip.y, clip.y + clip.height});
    return (struct box){x.low, y.low, x.high, y.high};
}

void mapping_init(struct mapping *mapping, const struct picture *picture,
                  const struct transform *transform, struct mapping_batch *batch)
{
    *mapping = (struct mapping){.picture = picture,
                                .level = {{.factor = 1}, {.factor = 1}},
                                .texture = texture_of_picture(picture)};
    if (rect_is_empty(picture->box) || !invert(mapping, transform))
        return;
    if (!batch->has_first) {
        batch->has_first = true;
        batch->first_u = mapping->u.start;
        batch->first_v = mapping->v.start;
    }

    mapping->filter = choose_filter(mapping, batch);
    if (mapping->filter == FILTER_SMOOTH) {
        bool joined = batch->joined && !picture->video; /* a frame is never cut into parts */
        mapping->level.x = reduce_axis(&mapping->u, joined, batch->first_u);
        mapping->level.y = reduce_axis(&mapping->v, joined, batch->first_v);
        mapping->u.start += HALF_FRACTION - MAPPING_ONE / 2;
        mapping->v.start += HALF_FRACTION - MAPPING_ONE / 2;
    }
    struct rect box = picture->box, inner = box;
    if (!mipmap_is_full_size(mapping->level)) {
        inner = mipmap_inner_rect(mapping->level, box);
        box = mipmap_outer_rect(mapping->level, box);
        mapping->texture = (struct texture){.size = rect_size(box)};
    }
    if (!picture->has_clear && !picture->has_translucent)
        mapping->opaque =
            box_of_rect((struct rect){inner.x - box.x, inner.y - box.y, inner.width, inner.height});
    mapping->u.start -= box.x * MAPPING_ONE;
    mapping->v.start -= box.y * MAPPING_ONE;
    mapping->bounds = bounds_of(mapping, transform, box, batch->clip);
}
