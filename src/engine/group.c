#include "engine/group.h"

#include <stdlib.h>

#include "engine/members.h"

const struct breed *group_breed(struct group *group, breed_index index)
{
    struct breed *breed = &group->breeds[index];
    struct instant age = layer_age(&group->layer);
    if (breed->courses_age != age.time && group_loops(group)) {
        struct rect area = layer_area(&group->layer, group->plan->area);
        for (int axis = 0; axis < 2; axis++)
            breed->courses[axis] =
                course_at(group->plan->edge, rect_from(area, axis), rect_along(area, axis),
                          size_along(breed->look->size, axis), breed->pace, age);
        breed->courses_age = age.time;
    }
    return breed;
}

static bool is_mortal(const struct group *group)
{
    return group->plan->edge == EDGE_REMOVE || group->plan->looks[0].animation.loop == LOOP_ONCE;
}

static flicks leaving_age(const struct group *group, const struct member *member,
                          const struct breed *breed)
{
    struct rect area = layer_area(&group->layer, group->plan->area);
    int64_t ticks = NEVER;
    for (int axis = 0; axis < 2; axis++)
        ticks =
            min64(ticks, straight_exit(member->straight.origin[axis], member->speed[axis],
                                       breed->pace, rect_from(area, axis), rect_along(area, axis),
                                       size_along(breed->look->size, axis)));
    if (ticks == NEVER)
        return NEVER;
    struct instant age = layer_age(&group->layer);
    int64_t left = ticks - (pace_ticks(breed->pace, age) - member->straight.born_ticks);
    if (breed->pace.per_frame)
        left = clock_time_for(&group->layer.stage->clock, left);
    return add_saturated(age.time, left);
}

static void schedule_end(struct group *group, size_t index)
{
    const struct member *member = &group->members.items[index];
    const struct breed *breed = &group->breeds[group->breed_of.items[index]];
    flicks end = group->plan->edge == EDGE_REMOVE ? leaving_age(group, member, breed) : NEVER;
    if (breed->look->animation.loop == LOOP_ONCE)
        end = min64(end, add_saturated(member->born, animation_length(&breed->look->animation)));
    agenda_set(&group->ends, index, max64(end, member->born + SHORTEST_INTERVAL));
}

static fixed birth_place(struct group *group, const struct look *look, int axis)
{
    int extent = size_along(look->size, axis);
    if (!group->layer.plan->placement.random)
        return layer_place(&group->layer, axis, extent);
    struct rect area = layer_area(&group->layer, group->plan->area);
    int room = max64(rect_along(area, axis) - extent, 0);
    return fixed_from_int(rect_from(area, axis) + random_between(&group->random, 0, room));
}

static int32_t random_speed(struct group *group)
{
    int32_t speed = random_between(&group->random, group->plan->speed.low, group->plan->speed.high);
    return random_next(&group->random) & 1 ? -speed : speed;
}

fixed member_place(const struct group *group, const struct breed *breed,
                   const struct member *member, int axis)
{
    if (group_loops(group))
        return looping_place(&breed->courses[axis], member, axis);
    int64_t ticks = pace_ticks(breed->pace, layer_age(&group->layer)) - member->straight.born_ticks;
    return straight_place(member->straight.origin[axis], member->speed[axis], breed->pace, ticks);
}

void group_launch(struct group *group, size_t index, const fixed place[2], const int32_t speed[2])
{
    const struct breed *breed = group_breed(group, group->breed_of.items[index]);
    struct member *member = &group->members.items[index];
    for (int axis = 0; axis < 2; axis++) {
        member->speed[axis] = speed[axis];
        if (group_loops(group)) {
            member->start[axis] =
                speed[axis] ? course_start(&breed->courses[axis], place[axis], speed[axis])
                            : (uint64_t)place[axis];
        } else {
            member->straight.origin[axis] = place[axis];
            member->straight.born_ticks = pace_ticks(breed->pace, layer_age(&group->layer));
        }
    }
    if (is_mortal(group))
        schedule_end(group, index);
}

static void give_birth(struct group *group, bool ranged)
{
    size_t index = group->members.count++;
    group->breed_of.items[index] = 2 * group->next_look + ranged;
    group->next_look = (group->next_look + 1) % group->plan->look_count;
    group->members.items[index].born = layer_age(&group->layer).time;

    const struct breed *breed = &group->breeds[group->breed_of.items[index]];
    fixed place[2];
    int32_t speed[2];
    for (int axis = 0; axis < 2; axis++) {
        place[axis] = birth_place(group, breed->look, axis);
        speed[axis] = ranged ? random_speed(group) : group->plan->velocity.along[axis];
        speed[axis] = clamp64((int64_t)speed[axis] * breed->refinement, -INT32_MAX, INT32_MAX);
    }
    group_launch(group, index, place, speed);
}

static bool add_members(struct group *group, int64_t count, bool at_start)
{
    const struct group_plan *plan = group->plan;
    count = min64(count, MAX_SPRITES - group->layer.stage->sprite_count);
    size_t total = group->members.count + count;
    if (!array_reserve(&group->members, total) || !array_reserve(&group->breed_of, total) ||
        (is_mortal(group) && !agenda_reserve(&group->ends, total)))
        return false;

    bool ranged = plan->speed.pace.divisor && !(at_start && plan->velocity.pace.divisor);
    for (int64_t i = 0; i < count; i++)
        give_birth(group, ranged);
    group->living += count;
    group->layer.stage->sprite_count += count;
    return true;
}

static void close_gaps(struct group *group)
{
    size_t kept = 0;
    for (size_t i = 0; i < group->members.count; i++) {
        if (group->breed_of.items[i] == BREED_ENDED)
            continue;
        flicks end = agenda_due(&group->ends, i);
        agenda_set(&group->ends, i, NEVER);
        agenda_set(&group->ends, kept, end);
        group->members.items[kept] = group->members.items[i];
        group->breed_of.items[kept++] = group->breed_of.items[i];
    }
    group->members.count = kept;
}

static void end_member(struct group *group, size_t index)
{
    if (is_mortal(group))
        agenda_set(&group->ends, index, NEVER);
    group->breed_of.items[index] = BREED_ENDED;
    group->living--;
    group->touched = true;
    group->layer.stage->sprite_count--;

    size_t *count = &group->members.count;
    while (*count > 0 && group->breed_of.items[*count - 1] == BREED_ENDED)
        --*count;
    if (*count > 2 * (size_t)group->living)
        close_gaps(group);
}

int64_t group_count(const struct layer *layer)
{
    return ((const struct group *)layer)->living;
}

bool group_set_count(struct layer *layer, int64_t wanted)
{
    struct group *group = (struct group *)layer;
    wanted = clamp64(wanted, min64(group->plan->min, group->living),
                     max64(group->plan->max, group->living));
    group->touched |= wanted != group->living;
    while (group->living > wanted)
        end_member(group, group->members.count - 1);
    return add_members(group, wanted - group->living, false);
}

static bool init(struct layer *layer)
{
    struct group *group = (struct group *)layer;
    const struct group_plan *plan = group->plan = &layer->plan->group;
    group->random.state = layer_seed(layer);
    group->breeds = calloc(2 * plan->look_count, sizeof *group->breeds);
    if (!group->breeds)
        return false;
    for (size_t i = 0; i < 2 * plan->look_count; i++) {
        struct pace pace = i % 2 ? plan->speed.pace : plan->velocity.pace;
        pace.divisor = max64(pace.divisor, 1);
        int32_t refinement =
            plan->foes ? max64((pace.per_frame ? 32768 : 1024) / pace.divisor, 1) : 1;
        pace.divisor *= refinement;
        group->breeds[i] = (struct breed){
            .look = &plan->looks[i / 2], .pace = pace, .refinement = refinement, .courses_age = -1};
    }
    return add_members(group, plan->count, true) && add_members(group, plan->extra, false);
}

static void finish(struct layer *layer)
{
    struct group *group = (struct group *)layer;
    free(group->breeds);
    free(group->members.items);
    free(group->breed_of.items);
    agenda_finish(&group->ends);
}

static flicks next_event(const struct layer *layer)
{
    return agenda_first(&((const struct group *)layer)->ends).due;
}

static struct action_list fire(struct layer *layer)
{
    struct group *group = (struct group *)layer;
    size_t index = agenda_first(&group->ends).id;
    const struct breed *breed = group_breed(group, group->breed_of.items[index]);
    int middle[2];
    for (int axis = 0; axis < 2; axis++)
        middle[axis] = fixed_round(member_place(group, breed, &group->members.items[index], axis)) +
                       size_along(breed->look->size, axis) / 2;
    layer->stage->spot = (struct point){middle[0], middle[1]};
    layer->stage->has_spot = true;
    end_member(group, index);
    return group->plan->on_end;
}

static void retime(struct layer *layer)
{
    struct group *group = (struct group *)layer;
    for (size_t i = 0; is_mortal(group) && i < group->members.count; i++)
        if (group->breed_of.items[i] != BREED_ENDED)
            schedule_end(group, i);
}

/* A group that is as it began has just been born into the new size, which is better still. */
static void inherit(struct layer *layer, struct layer *old_layer)
{
    struct group *group = (struct group *)layer, *old = (struct group *)old_layer;
    if (old->touched) {
        struct group heir = *old, spent = *group;
        heir.layer = group->layer;
        heir.plan = group->plan;
        heir.breeds = group->breeds;
        spent.layer = old->layer;
        spent.plan = old->plan;
        spent.breeds = old->breeds;
        *group = heir;
        *old = spent;
        group_transplant(group, old);
    }
    retime(layer);
}

const struct layer_ops group_ops = {
    .bytes = sizeof(struct group),
    .init = init,
    .finish = finish,
    .draw = group_draw,
    .next_event = next_event,
    .fire = fire,
    .touch = group_touch,
    .retime = retime,
    .inherit = inherit,
};
