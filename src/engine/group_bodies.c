/* A group's members to bodies, and back. */
#include "engine/body.h"
#include "engine/members.h"

/* From the scene, in pixels. */
#define FAR 512

/* A speed of 1 in this pace, in 1/65536 px/s. */
static struct ratio unit_of(const struct group *group, struct pace pace)
{
    flicks refresh = clock_time_for(&group->layer.stage->clock, BEATS_PER_REFRESH);
    if (pace.per_frame)
        return (struct ratio){FIXED_ONE * FLICKS_PER_SECOND, pace.divisor * refresh};
    return (struct ratio){FIXED_ONE, pace.divisor};
}

/* Far outside and flying on, it is out of the game. */
static bool is_gone(const struct group *group, const struct body *body, struct size size)
{
    for (int axis = 0; !group_loops(group) && axis < 2; axis++) {
        int place = fixed_round(body->place[axis]);
        if ((body->velocity[axis] < 0 && place + size_along(size, axis) < -FAR) ||
            (body->velocity[axis] > 0 && place > size_along(group->layer.stage->size, axis) + FAR))
            return true;
    }
    return false;
}

void group_list_bodies(struct layer *layer, body_array *bodies)
{
    struct group *group = (struct group *)layer;
    flicks age = layer_age(layer).time;
    const struct ratio units[] = {unit_of(group, group->breeds[0].pace),
                                  unit_of(group, group->breeds[1].pace)};
    for (size_t i = 0; i < group->members.count; i++) {
        breed_index index = group->breed_of.items[i];
        if (index == BREED_ENDED)
            continue;
        const struct member *member = &group->members.items[i];
        const struct breed *breed = group_breed(group, index);
        struct showing showing = animation_at(&breed->look->animation, age - member->born);
        struct body *body = &bodies->items[bodies->count++];
        *body = (struct body){
            .picture = group->plan->pictures[breed->look->first_picture + showing.picture],
            .member = i,
            .party = group->plan->party,
        };
        for (int axis = 0; axis < 2; axis++) {
            int32_t speed = member->speed[axis];
            if (group_loops(group) &&
                course_is_returning(&breed->courses[axis], member->start[axis], speed))
                speed = -speed;
            body->place[axis] = member_place(group, breed, member, axis);
            body->velocity[axis] = mul_div_round(speed, units[index % 2].num, units[index % 2].den);
        }
        bodies->count -= is_gone(group, body, breed->look->size);
    }
}

/* An axis at rest ignores the edge. If it moved now, the edge would pull it into the area at once.
 */
static bool rests_outside(const struct group *group, const struct body *body, int axis)
{
    const struct look *look = group->breeds[group->breed_of.items[body->member]].look;
    struct rect area = layer_area(&group->layer, group->plan->area);
    int extent = size_along(look->size, axis), length = rect_along(area, axis);
    int place = fixed_round(body->place[axis]) - rect_from(area, axis);
    if (!group_loops(group) || group->members.items[body->member].speed[axis] != 0)
        return false;
    return group->plan->edge == EDGE_WRAP ? place < -extent || place > length
                                          : place < 0 || place > max64(length - extent, 0);
}

void group_steer(struct layer *layer, const struct body *body)
{
    struct group *group = (struct group *)layer;
    struct ratio unit = unit_of(group, group->breeds[group->breed_of.items[body->member]].pace);
    int32_t speeds[2] = {0, 0};
    for (int axis = 0; axis < 2; axis++)
        if (!rests_outside(group, body, axis))
            speeds[axis] = clamp64(mul_div_round(body->velocity[axis], unit.den, unit.num),
                                   -INT32_MAX, INT32_MAX);
    if (speeds[0] == 0 && speeds[1] == 0)
        speeds[rests_outside(group, body, 0)] = 1; /* one that has been stopped dead is no wall */
    group_launch(group, body->member, body->place, speeds);
    group->touched = true;
}
