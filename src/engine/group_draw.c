/* A group's members to draw items. With many sprites, this is where the engine's time goes. */
#include <string.h>

#include "engine/map_layer.h"
#include "engine/members.h"

/* How many members of a long run are passed over at once. */
#define STRIDE 256

/* How many members ahead the loop asks for, since a large group does not fit the caches. */
#define AHEAD 64

/* Neighbours that look alike are done together, so that the inner loop is only their motion. */
static size_t run_length(const struct group *group, size_t first)
{
    const struct member *members = group->members.items;
    const breed_index *breed_of = group->breed_of.items;
    const struct layer_plan *plan = group->layer.plan;
    if (plan->fade_out > 0 && group->ends.heap.count > 0)
        return 1;
    bool age_shows = plan->fade_in > 0 || group->breeds[breed_of[first]].look->animation.count > 1;

    /* Where breeds come in runs, a run's inner part is the same as itself shifted by one. */
    size_t end = first + 1;
    while (!age_shows && end + STRIDE <= group->members.count && breed_of[end] == breed_of[first] &&
           memcmp(&breed_of[end], &breed_of[end - 1], STRIDE * sizeof *breed_of) == 0)
        end += STRIDE;
    while (end < group->members.count && breed_of[end] == breed_of[first] &&
           (!age_shows || members[end].born == members[first].born))
        end++;
    return end - first;
}

/* A member fades in from its birth, and out towards an end that is known. */
static fixed member_fade(const struct group *group, size_t index, flicks age, flicks *steady_until)
{
    const struct layer_plan *plan = group->layer.plan;
    flicks lived = age - group->members.items[index].born;
    if (lived < plan->fade_in)
        *steady_until = 0;
    fixed level = fade_progress(lived, plan->fade_in);

    flicks end = group->ends.heap.count > 0 ? agenda_due(&group->ends, index) : NEVER;
    if (end == NEVER)
        return level;
    *steady_until = min64(*steady_until, end - plan->fade_out);
    return min64(level, fade_progress(end - age, plan->fade_out));
}

static struct draw_item appearance(const struct group *group, size_t index, flicks age,
                                   flicks *steady_until)
{
    const struct look *look = group->breeds[group->breed_of.items[index]].look;
    flicks born = group->members.items[index].born;
    struct showing showing = animation_at(&look->animation, age - born);
    *steady_until = min64(*steady_until, add_saturated(born, showing.until));
    return (struct draw_item){
        .picture = look->first_picture + showing.picture,
        .opacity = layer_opacity(&group->layer, member_fade(group, index, age, steady_until)),
    };
}

/* These two also mark the axes on which any of the members moves. */
static void place_looping(struct draw_item *restrict items, struct draw_item item,
                          const struct member *restrict members, size_t count,
                          const struct breed *breed, bool moves[2])
{
    const struct course across = breed->courses[0], down = breed->courses[1];
    int32_t speeds_x = 0, speeds_y = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count)
            __builtin_prefetch(&members[i + AHEAD]);
        items[i] = item;
        items[i].x = fixed_round(looping_place(&across, &members[i], 0));
        items[i].y = fixed_round(looping_place(&down, &members[i], 1));
        speeds_x |= members[i].speed[0];
        speeds_y |= members[i].speed[1];
    }
    moves[0] |= speeds_x != 0;
    moves[1] |= speeds_y != 0;
}

static void place_straight(struct draw_item *items, struct draw_item item,
                           const struct member *members, size_t count, struct pace pace,
                           struct instant age, bool moves[2])
{
    for (size_t i = 0; i < count; i++) {
        const struct member *member = &members[i];
        int64_t ticks = pace_ticks(pace, age) - member->straight.born_ticks;
        int at[2];
        for (int axis = 0; axis < 2; axis++) {
            at[axis] = fixed_round(
                straight_place(member->straight.origin[axis], member->speed[axis], pace, ticks));
            moves[axis] |= member->speed[axis] != 0;
        }
        item.x = at[0];
        item.y = at[1];
        items[i] = item;
    }
}

/* Puts a whole team on its route, and returns whether it moves. */
static bool place_marching(const struct group *group, struct draw_item *items, flicks age)
{
    const struct route *route = &group->plan->route;
    const struct layer *map = group->layer.stage->layers[route->map];
    const fixed *offset = group->layer.plan->placement.offset;
    struct point origin = map_layer_origin(map);
    struct stride leader = route_stride(route, age);
    for (int64_t i = 0; i < group->living; i++) {
        struct point place =
            route_place(route, leader, i, map->plan->map.cells, map->plan->map.size);
        items[i].x = clamp64(origin.x + place.x + fixed_round(offset[0]), INT16_MIN, INT16_MAX);
        items[i].y = clamp64(origin.y + place.y + fixed_round(offset[1]), INT16_MIN, INT16_MAX);
    }
    return group->living > 0;
}

bool group_draw(struct layer *layer, struct draw_list *list, flicks *steady_until)
{
    struct group *group = (struct group *)layer;
    const struct group_plan *plan = group->plan;
    struct draw_item *items = draw_list_open(
        list, layer_batch(layer, plan->pictures, plan->picture_count), group->living);
    if (!items)
        return false;

    struct instant age = layer_age(layer);
    bool moves[2] = {false, false};
    for (size_t first = 0, count = 1; first < group->members.count; first += count) {
        count = 1;
        if (group->breed_of.items[first] == BREED_ENDED)
            continue;
        count = run_length(group, first);
        const struct breed *breed = group_breed(group, group->breed_of.items[first]);
        const struct member *members = &group->members.items[first];
        struct draw_item item = appearance(group, first, age.time, steady_until);
        if (group_loops(group))
            place_looping(items, item, members, count, breed, moves);
        else
            place_straight(items, item, members, count, breed->pace, age, moves);
        items += count;
    }
    draw_list_close(list, group->living);

    bool marches =
        plan->route.corner_count > 0 && place_marching(group, items - group->living, age.time);
    if (marches || moves[0] || moves[1])
        *steady_until = 0;
    if (plan->edge == EDGE_WRAP || plan->edge == EDGE_REMOVE)
        list->batches.items[list->batches.count - 1].clip =
            layer_clip(layer, layer_area(layer, plan->area), moves);
    return true;
}

/* A finger is blunt, so it need only be within the box around a sprite's pixels. */
bool group_touch(struct layer *layer, enum touch_phase phase, struct point at,
                 struct action_list *actions)
{
    const struct group_plan *plan = &layer->plan->group;
    if (phase != TOUCH_DOWN || plan->on_tap.count == 0)
        return false;
    struct draw_list list = {0};
    bool hit = false;
    if (group_draw(layer, &list, &(flicks){NEVER}) && rect_holds(list.batches.items->clip, at)) {
        for (size_t i = 0; !hit && i < list.items.count; i++) {
            struct draw_item item = list.items.items[i];
            hit = rect_holds(plan->pictures[item.picture]->box,
                             (struct point){at.x - item.x, at.y - item.y});
        }
    }
    draw_list_finish(&list);
    if (hit)
        *actions = plan->on_tap;
    return hit;
}
