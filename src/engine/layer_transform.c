#include "engine/layer_transform.h"

#include <stdlib.h>

#include "base/random.h"

#define FULL_TURN (INT64_C(1) << 32)

/* These keep the random numbers of `angle` and `spin` apart from each other and all others. */
#define ANGLE_SALT UINT64_C(0x616e676c65)
#define SPIN_SALT UINT64_C(0x7370696e)

struct instance layer_instance(const struct layer *layer, struct fine_point position,
                               struct size size)
{
    return (struct instance){position, size, layer_age(layer).time, layer_seed(layer), 0};
}

struct fine_point layer_instance_position(const struct layer *layer, struct size size)
{
    return (struct fine_point){layer_fine_position(layer, 0, size.width),
                               layer_fine_position(layer, 1, size.height)};
}

struct fine_point layer_shift(const struct layer *layer)
{
    const fixed *now = layer->properties.position, *key = layer->plan->placement.offset;
    if (now[0] == key[0] && now[1] == key[1])
        return (struct fine_point){0};
    return (struct fine_point){layer_round(layer, now[0]) - layer_round(layer, key[0]),
                               layer_round(layer, now[1]) - layer_round(layer, key[1])};
}

struct point layer_whole_shift(struct layer *layer)
{
    layer_update_properties(layer);
    struct fine_point shift = layer_shift(layer);
    return (struct point){fine_round(shift.x), fine_round(shift.y)};
}

bool layer_is_transformed(const struct layer *layer)
{
    const struct layer_plan *plan = layer->plan;
    const struct layer_properties *properties = &layer->properties;
    return properties->scale[0] != FIXED_ONE || properties->scale[1] != FIXED_ONE ||
           properties->angle != 0 || plan->angle_spread != 0 || layer_plan_spins(plan) ||
           plan->flip != FLIP_OFF;
}

/* From 0 to `spread`, both included. */
static int64_t choose(uint64_t random, uint64_t salt, int64_t spread)
{
    return spread ? random_between(&(struct random){random ^ salt}, 0, spread) : 0;
}

/* In 1/2^32 of a turn. Whole turns are taken off before any rounding, so no error adds up. */
static uint32_t spin_angle(const struct spin_range *spin, const struct instance *instance)
{
    int64_t speed = spin->low + choose(instance->random, SPIN_SALT, spin->high - spin->low);
    if (speed == 0)
        return 0;
    int64_t turn = 360 * FLICKS_PER_SECOND * spin->divisor;
    uint64_t turns = mul_div_floor(instance->age, speed, turn);
    return mul_div_round((uint64_t)instance->age * speed - turns * turn, FULL_TURN, turn);
}

/* In 1/2^32 of a turn. */
static uint32_t instance_angle(const struct layer *layer, const struct instance *instance)
{
    const struct layer_plan *plan = layer->plan;
    int64_t degrees =
        layer->properties.angle + choose(instance->random, ANGLE_SALT, plan->angle_spread);
    return floor_div(degrees * (FULL_TURN / FIXED_ONE) + 180, 360) +
           spin_angle(&plan->spin, instance);
}

static enum flip instance_flip(const struct layer *layer, const struct instance *instance)
{
    if (layer->plan->flip != FLIP_AUTO)
        return layer->plan->flip;
    return (instance->direction ? instance->direction : layer_direction(layer)) < 0 ? FLIP_X
                                                                                    : FLIP_OFF;
}

static int64_t pivot_along(const struct pivot *pivot, struct size size, int axis)
{
    return (int64_t)size_along(size, axis) * (pivot->side[axis] + 1) * (FIXED_ONE / 2) +
           pivot->offset[axis];
}

static bool scale_and_angle_are_steady(const struct layer *layer)
{
    flicks steady_until = layer_plan_spins(layer->plan) ? 0 : NEVER;
    layer_property(layer, PROPERTY_SCALE, &steady_until);
    layer_property(layer, PROPERTY_ANGLE, &steady_until);
    return steady_until != 0;
}

/*
 * A quarter turn or a whole scale about the centre of an odd size ends between pixels, and has to
 * move by half a pixel to be an exact copy. A smooth spin or zoom that only passes through such a
 * value does not move, because it would jitter.
 */
static bool needs_whole_origin(const struct layer *layer, const struct transform *transform)
{
    const struct layer_style *style = &layer->plan->style;
    return !style->subpixel && transform_can_copy(transform, style->filter) &&
           (style->filter == FILTER_NEAREST || scale_and_angle_are_steady(layer));
}

struct transform layer_instance_transform(const struct layer *layer,
                                          const struct instance *instance)
{
    struct fine_point position = {layer_round(layer, instance->position.x),
                                  layer_round(layer, instance->position.y)};
    if (!layer_is_transformed(layer))
        return transform_translation(position);

    /* A flip mirrors the picture in its place, and does not move the pivot. */
    enum flip flip = instance_flip(layer, instance);
    const fixed *scale = layer->properties.scale;
    struct fine_point pivot = {pivot_along(&layer->plan->pivot, instance->size, 0),
                               pivot_along(&layer->plan->pivot, instance->size, 1)};
    struct fine_point from_pivot = {
        flip & FLIP_X ? pivot.x - (int64_t)instance->size.width * FIXED_ONE : -pivot.x,
        flip & FLIP_Y ? pivot.y - (int64_t)instance->size.height * FIXED_ONE : -pivot.y,
    };
    struct transform transform =
        transform_scale_turn(flip & FLIP_X ? -scale[0] : scale[0],
                             flip & FLIP_Y ? -scale[1] : scale[1], instance_angle(layer, instance));
    transform.origin = (struct fine_point){position.x + pivot.x, position.y + pivot.y};
    transform.origin = transform_point(&transform, from_pivot);
    if (needs_whole_origin(layer, &transform))
        transform_round_origin(&transform);
    return transform;
}

int64_t layer_instance_reach(const struct layer *layer, struct size size)
{
    if (!layer_is_transformed(layer))
        return 0;
    const fixed *scale = layer->properties.scale, *pivot = layer->plan->pivot.offset;
    int64_t radius = size.width + size.height + (llabs(pivot[0]) + llabs(pivot[1])) / FIXED_ONE + 1;
    return radius * (max64(scale[0], scale[1]) / FIXED_ONE + 2);
}
