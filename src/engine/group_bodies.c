/* A group's members to bodies, and back. */
#include "engine/body.h"
#include "engine/members.h"

/* A speed of 1 in this pace, in 1/65536 px/s. */
static struct ratio unit_of(const struct group *group, struct pace pace)
{
    flicks refresh = clock_time_for(&group->layer.stage->clock, BEATS_PER_REFRESH);
    if (pace.per_frame)
        return (struct ratio){FIXED_ONE * FLICKS_PER_SECOND, pace.divisor * refresh};
    return (struct ratio){FIXED_ONE, pace.divisor};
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
    }
}

void group_steer(struct layer *layer, const struct body *body)
{
    struct group *group = (struct group *)layer;
    struct ratio unit = unit_of(group, group->breeds[group->breed_of.items[body->member]].pace);
    int32_t speeds[2];
    for (int axis = 0; axis < 2; axis++)
        speeds[axis] =
            clamp64(mul_div_round(body->velocity[axis], unit.den, unit.num), -INT32_MAX, INT32_MAX);
    if (speeds[0] == 0 && speeds[1] == 0)
        speeds[0] = 1; /* one that has been stopped dead is no wall */
    group_launch(group, body->member, body->place, speeds);
    group->touched = true;
}
