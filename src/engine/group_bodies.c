#include "engine/group_bodies.h"

#include "engine/group_internal.h"
#include "engine/layer_transform.h"
#include "engine/work.h"

/* A sprite that is this many pixels outside its parent and moving away no longer collides. */
#define MAX_DISTANCE_OUTSIDE 512

/* A group that is carried at more than this many px/s along an axis counts as jumping. */
#define MAX_GROUP_SPEED 8000

static struct ratio speed_scale(const struct group *group, struct speed_unit unit)
{
    if (!unit.per_frame)
        return ratio_of(FIXED_ONE, unit.divisor);
    flicks refresh = clock_duration_of(&group->layer.context->clock, SUBFRAMES_PER_REFRESH);
    return ratio_of(FIXED_ONE * FLICKS_PER_SECOND, unit.divisor * refresh);
}

size_t group_bodies_begin(struct colliding_group *colliding)
{
    struct group *group = (struct group *)colliding->layer;
    for (int i = 0; i < 2; i++)
        colliding->speed_scales[i] = speed_scale(group, group->classes[i].unit);
    if (group->layer.tracks[PROPERTY_POSITION].is_set)
        colliding->shift = layer_whole_shift(colliding->layer);
    group->tick_end = group->layer.hidden ? 0 : group->sprites.count;
    return group->layer.hidden ? 0 : group->live_count;
}

struct group_motion group_bodies_motion(const struct colliding_group *colliding,
                                        int ticks_per_second)
{
    const struct layer_context *context = colliding->layer->context;
    const struct track *track = &colliding->layer->tracks[PROPERTY_POSITION];
    flicks now = context->clock.now.time, next = now + FLICKS_PER_SECOND / ticks_per_second;
    struct group_motion motion = {0};
    if (!track->is_set || track_jumps(track, now, next))
        return motion;

    flicks unused = NEVER;
    union property_value from =
        track_value(track, PROPERTY_POSITION, context->tweens, now, &unused);
    union property_value to = track_value(track, PROPERTY_POSITION, context->tweens, next, &unused);
    for (int axis = 0; axis < 2; axis++) {
        motion.velocity[axis] = ((int64_t)to.numbers[axis] - from.numbers[axis]) * ticks_per_second;
        if (llabs(motion.velocity[axis]) > fixed_from_int(MAX_GROUP_SPEED))
            return (struct group_motion){0};
    }
    motion.step = (struct point){fixed_round(to.numbers[0]) - fixed_round(from.numbers[0]),
                                 fixed_round(to.numbers[1]) - fixed_round(from.numbers[1])};
    return motion;
}

static fixed shifted(fixed position, int pixels)
{
    return clamp64(position + (int64_t)pixels * FIXED_ONE, INT32_MIN, fixed_from_int(INT16_MAX));
}

static bool has_left_scene(const struct group *group, const struct body *body, struct size size)
{
    for (int axis = 0; !group_is_cyclic(group) && axis < 2; axis++) {
        int position = fixed_round(body->position[axis]);
        int scene_end = size_along(group->layer.parent_size, axis);
        if (body->velocity[axis] < 0 && position + size_along(size, axis) < -MAX_DISTANCE_OUTSIDE)
            return true;
        if (body->velocity[axis] > 0 && position > scene_end + MAX_DISTANCE_OUTSIDE)
            return true;
    }
    return false;
}

static void append_body(const struct colliding_group *colliding, size_t index, flicks age,
                        body_array *bodies)
{
    struct group *group = (struct group *)colliding->layer;
    const struct sprite *sprite = &group->sprites.items[index];
    const struct sprite_class *sprite_class = group_class(group, group->class_of.items[index]);
    const struct sprite_anim *anim = sprite_class->anim;
    struct ratio scale = colliding->speed_scales[group->class_of.items[index] % 2];
    struct shown_frame frame = animation_at(&anim->animation, age - sprite->born);
    struct body *body = &bodies->items[bodies->count];
    *body = (struct body){
        .mask = &colliding->masks[anim->first_picture + frame.picture],
        .sprite = index,
        .group = group->plan->collision_index,
    };
    for (int axis = 0; axis < 2; axis++) {
        int32_t speed = sprite_speed(group, sprite_class, sprite, axis);
        body->position[axis] = sprite_position(group, sprite_class, sprite, axis);
        body->velocity[axis] =
            scale.den == 1 ? speed * scale.num : mul_div_round(speed, scale.num, scale.den);
    }
    if (colliding->shift.x || colliding->shift.y) {
        body->position[0] = shifted(body->position[0], colliding->shift.x);
        body->position[1] = shifted(body->position[1], colliding->shift.y);
    }
    body->is_wall = body->velocity[0] == 0 && body->velocity[1] == 0;
    bodies->count += !has_left_scene(group, body, anim->size);
}

bool group_bodies_resume(const struct colliding_group *colliding, size_t *next, body_array *bodies,
                         int64_t *work)
{
    const struct group *group = (struct group *)colliding->layer;
    flicks age = layer_age(colliding->layer).time;
    for (; *next < group->tick_end && work_is_allowed(*work); ++*next) {
        if (group->class_of.items[*next] != CLASS_ENDED)
            append_body(colliding, *next, age, bodies);
        *work += WORK_PER_SPRITE;
    }
    return *next >= group->tick_end;
}

/*
 * On an axis with no speed a sprite may lie outside its area. It must not gain speed on that axis,
 * or `bounce` and `wrap` would make it jump into the area.
 */
static bool is_pinned_outside(const struct group *group, const struct body *body, const fixed at[2],
                              int axis)
{
    if (!group_is_cyclic(group) || group->sprites.items[body->sprite].speed[axis] != 0)
        return false;
    const struct sprite_anim *anim = group->classes[group->class_of.items[body->sprite]].anim;
    struct rect area = layer_area(&group->layer, group->plan->area);
    int extent = size_along(anim->size, axis), length = rect_along(area, axis);
    int position = fixed_round(at[axis]) - rect_from(area, axis);
    return group->plan->edge == EDGE_WRAP ? position < -extent || position > length
                                          : position < 0 || position > max64(length - extent, 0);
}

void group_bodies_apply(const struct colliding_group *colliding, const struct body *body)
{
    struct group *group = (struct group *)colliding->layer;
    if (body->sprite >= group->tick_end)
        return;
    struct ratio scale = colliding->speed_scales[group->class_of.items[body->sprite] % 2];
    const fixed at[2] = {shifted(body->position[0], -colliding->shift.x),
                         shifted(body->position[1], -colliding->shift.y)};
    int32_t speeds[2] = {0, 0};
    for (int axis = 0; axis < 2; axis++)
        if (!is_pinned_outside(group, body, at, axis))
            speeds[axis] = clamp64(mul_div_round(body->velocity[axis], scale.den, scale.num),
                                   -INT32_MAX, INT32_MAX);
    /* A sprite that a bounce stops keeps the least speed, so that it does not become a wall. */
    if (speeds[0] == 0 && speeds[1] == 0)
        speeds[is_pinned_outside(group, body, at, 0)] = 1;
    group_launch(group, body->sprite, at, speeds);
    group->changed = true;
}
