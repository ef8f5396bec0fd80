#include "engine/text_motion.h"

#include <stdlib.h>

/* At this distance even the longest text is off every screen. */
#define MAX_DISTANCE ((int64_t)4 * MAX_TEXT_SIDE * FIXED_ONE)

/* The motion of a text along one axis. */
struct axis_motion {
    enum edge edge;
    int64_t from, length, extent; /* the area's start and length, and the text's length */
    int32_t speed;
    struct speed_unit unit;
    int64_t elapsed; /* the motion time since `set_at` */
    int64_t origin;  /* the position then */
};

static int64_t origin_of(const struct text_motion *motion, const struct layer *layer,
                         const struct axis_motion *along, int axis)
{
    bool bounces = along->speed != 0 && along->edge == EDGE_BOUNCE;
    if (bounces && motion->has_origin)
        return motion->origin[axis];
    if (motion->enters && along->speed != 0 && !bounces)
        return (along->from + (along->speed > 0 ? -along->extent : along->length)) * FIXED_ONE;
    if (!layer->plan->placement.random)
        return layer_fine_position(layer, axis, along->extent);
    int64_t slack = max64(along->length - along->extent, 0);
    if (motion->has_origin)
        return min64(motion->origin[axis], (along->from + slack) * FIXED_ONE);
    return (along->from + (int64_t)(motion->random_values[axis] % (slack + 1))) * FIXED_ONE;
}

static struct axis_motion motion_along(const struct text_motion *motion, const struct layer *layer,
                                       int axis)
{
    const struct text_plan *plan = layer->plan->data;
    struct rect area = layer_area(layer, plan->area);
    struct speed_unit unit = plan->velocity.unit;
    struct axis_motion along = {
        .edge = plan->edge,
        .from = rect_from(area, axis),
        .length = rect_along(area, axis),
        .extent = size_along(motion->size, axis),
        .speed = plan->velocity.along[axis] * (motion->is_reversed[axis] ? -1 : 1),
        .elapsed = motion_time(unit, layer_age(layer)) - motion_time(unit, motion->set_at),
        .unit = unit,
    };
    along.origin = origin_of(motion, layer, &along, axis);
    return along;
}

/* A bouncing text that is longer than its area pans from one end to the other. */
static struct cycle text_cycle(const struct axis_motion *along)
{
    int excess = along->extent - along->length;
    if (along->edge == EDGE_BOUNCE && excess > 0)
        return cycle_of(EDGE_BOUNCE, along->from - excess, along->length + 2 * excess,
                        along->extent);
    return cycle_of(along->edge, along->from, along->length, along->extent);
}

static int64_t position_of(const struct axis_motion *along)
{
    if (along->speed == 0)
        return along->origin;
    if (along->edge == EDGE_BOUNCE || along->edge == EDGE_WRAP) {
        struct cycle cycle = text_cycle(along);
        return cycle_position_after(&cycle, along->origin, along->speed, along->unit,
                                    along->elapsed);
    }
    int64_t distance = motion_distance(along->speed, along->unit, along->elapsed);
    return along->origin + clamp64(distance, -MAX_DISTANCE, MAX_DISTANCE);
}

void text_motion_restart(struct text_motion *motion, const struct layer *layer, bool enters)
{
    *motion =
        (struct text_motion){motion->size, layer_age(layer), enters, .random = motion->random};
    for (int axis = 0; axis < 2; axis++)
        motion->random_values[axis] = random_next(&motion->random);
}

void text_motion_begin_pass(struct text_motion *motion, const struct layer *layer)
{
    motion->set_at = layer_age(layer);
    motion->enters = true;
}

void text_motion_keep_place(struct text_motion *motion, const struct layer *layer)
{
    const struct text_plan *plan = layer->plan->data;
    struct text_motion kept = *motion;
    for (int axis = 0; axis < 2; axis++) {
        struct axis_motion along = motion_along(motion, layer, axis);
        if (plan->edge == EDGE_BOUNCE && along.speed != 0) {
            kept.origin[axis] = position_of(&along);
            kept.is_reversed[axis] ^=
                (int64_t)text_motion_direction(motion, layer, axis) * along.speed < 0;
            kept.set_at = layer_age(layer);
        } else if (!motion->has_origin) {
            kept.origin[axis] = along.origin;
        }
    }
    kept.has_origin = true;
    *motion = kept;
}

int64_t text_motion_position(const struct text_motion *motion, const struct layer *layer, int axis)
{
    struct axis_motion along = motion_along(motion, layer, axis);
    return position_of(&along);
}

int text_motion_direction(const struct text_motion *motion, const struct layer *layer, int axis)
{
    struct axis_motion along = motion_along(motion, layer, axis);
    if (along.speed == 0 || along.edge != EDGE_BOUNCE)
        return along.speed;
    int64_t position = position_of(&along);
    along.elapsed += max64(time_per_pixel(along.unit) / 256 / llabs(along.speed), 1);
    return position_of(&along) - position;
}

bool text_motion_has_left(const struct text_motion *motion, const struct layer *layer, int axis,
                          int64_t position, const struct list_builder *builder)
{
    struct axis_motion along = motion_along(motion, layer, axis);
    if (along.edge == EDGE_BOUNCE || along.edge == EDGE_WRAP || along.speed == 0)
        return false;
    int64_t from = along.from, to = from + along.length;
    if (along.edge == EDGE_NONE) {
        struct rect visible = builder_visible(builder);
        int64_t reach = layer_instance_reach(layer, motion->size);
        from = rect_from(visible, axis) - reach;
        to = from + rect_along(visible, axis) + 2 * reach;
    }
    return along.speed > 0 ? position >= to : position + along.extent <= from;
}

flicks text_motion_pass_end(const struct text_motion *motion, const struct layer *layer)
{
    const struct text_plan *plan = layer->plan->data;
    struct axis_motion along = motion_along(motion, layer, plan->velocity.along[0] == 0);
    struct cycle cycle = text_cycle(&along);
    int64_t length = max64(cycle.length, 1) * FIXED_ONE;
    int64_t offset = position_of(&along) - (int64_t)cycle.low * FIXED_ONE;
    int64_t distance = floor_mod(along.speed < 0 ? offset : -offset, length);
    if (motion->enters && along.elapsed == 0)
        distance = length;
    int64_t left =
        mul_div_ceil(distance, time_per_pixel(along.unit), llabs(along.speed) * FIXED_ONE);
    if (along.unit.per_frame)
        left = clock_duration_of(&layer->context->clock, left);
    return add_saturated(layer_age(layer).time, left);
}
