/* A group's sprites to bodies, and back. */
#include "engine/body.h"
#include "engine/group_internal.h"

/* From the scene, in pixels. */
#define FAR 512

/* A speed of 1 in this pace, in 1/65536 px/s. */
static struct ratio unit_of(const struct group *group, struct speed_unit unit)
{
    flicks refresh = clock_duration_of(&group->layer.context->clock, SUBFRAMES_PER_REFRESH);
    if (unit.per_frame)
        return (struct ratio){FIXED_ONE * FLICKS_PER_SECOND, unit.divisor * refresh};
    return (struct ratio){FIXED_ONE, unit.divisor};
}

/* Far outside and flying on, it is out of the game. */
static bool is_gone(const struct group *group, const struct body *body, struct size size)
{
    for (int axis = 0; !group_is_cyclic(group) && axis < 2; axis++) {
        int place = fixed_round(body->place[axis]);
        if ((body->velocity[axis] < 0 && place + size_along(size, axis) < -FAR) ||
            (body->velocity[axis] > 0 &&
             place > size_along(group->layer.context->size, axis) + FAR))
            return true;
    }
    return false;
}

void group_list_bodies(struct layer *layer, body_array *bodies)
{
    struct group *group = (struct group *)layer;
    flicks age = layer_age(layer).time;
    const struct ratio units[] = {unit_of(group, group->classes[0].unit),
                                  unit_of(group, group->classes[1].unit)};
    for (size_t i = 0; i < group->sprites.count; i++) {
        class_index index = group->class_of.items[i];
        if (index == CLASS_ENDED)
            continue;
        const struct sprite *sprite = &group->sprites.items[i];
        const struct sprite_class *sprite_class = group_class(group, index);
        struct shown_frame frame = animation_at(&sprite_class->anim->animation, age - sprite->born);
        struct body *body = &bodies->items[bodies->count++];
        *body = (struct body){
            .picture = group->plan->pictures[sprite_class->anim->first_picture + frame.picture],
            .sprite = i,
            .collision_index = group->plan->collision_index,
        };
        for (int axis = 0; axis < 2; axis++) {
            int32_t speed = sprite->speed[axis];
            if (group_is_cyclic(group) &&
                cycle_is_returning(&sprite_class->cycles[axis], sprite->phase[axis], speed))
                speed = -speed;
            body->place[axis] = sprite_position(group, sprite_class, sprite, axis);
            body->velocity[axis] = mul_div_round(speed, units[index % 2].num, units[index % 2].den);
        }
        bodies->count -= is_gone(group, body, sprite_class->anim->size);
    }
}

/* An axis at rest ignores the edge. If it moved now, the edge would pull it into the area at once.
 */
static bool rests_outside(const struct group *group, const struct body *body, int axis)
{
    const struct sprite_anim *anim = group->classes[group->class_of.items[body->sprite]].anim;
    struct rect area = layer_area(&group->layer, group->plan->area);
    int extent = size_along(anim->size, axis), length = rect_along(area, axis);
    int place = fixed_round(body->place[axis]) - rect_from(area, axis);
    if (!group_is_cyclic(group) || group->sprites.items[body->sprite].speed[axis] != 0)
        return false;
    return group->plan->edge == EDGE_WRAP ? place < -extent || place > length
                                          : place < 0 || place > max64(length - extent, 0);
}

void group_steer(struct layer *layer, const struct body *body)
{
    struct group *group = (struct group *)layer;
    struct ratio scale = unit_of(group, group->classes[group->class_of.items[body->sprite]].unit);
    int32_t speeds[2] = {0, 0};
    for (int axis = 0; axis < 2; axis++)
        if (!rests_outside(group, body, axis))
            speeds[axis] = clamp64(mul_div_round(body->velocity[axis], scale.den, scale.num),
                                   -INT32_MAX, INT32_MAX);
    if (speeds[0] == 0 && speeds[1] == 0)
        speeds[rests_outside(group, body, 0)] = 1; /* one that has been stopped dead is no wall */
    group_launch(group, body->sprite, body->place, speeds);
    group->touched = true;
}
