#include "engine/group.h"

#include <stdlib.h>

#include "engine/group_internal.h"
#include "engine/layer_transform.h"

const struct sprite_class *group_class(struct group *group, class_index index)
{
    struct sprite_class *sprite_class = &group->classes[index];
    struct instant age = layer_age(&group->layer);
    if (sprite_class->cycles_age != age.time && group_is_cyclic(group)) {
        struct rect area = layer_area(&group->layer, group->plan->area);
        for (int axis = 0; axis < 2; axis++) {
            struct cycle *cycle = &sprite_class->cycles[axis];
            *cycle = cycle_of(group->plan->edge, rect_from(area, axis), rect_along(area, axis),
                              size_along(sprite_class->anim->size, axis));
            cycle_set_time(cycle, sprite_class->unit, age);
        }
        sprite_class->cycles_age = age.time;
    }
    return sprite_class;
}

static bool sprites_can_end(const struct group *group)
{
    return group->plan->edge == EDGE_REMOVE || group->plan->anims[0].animation.loop == LOOP_ONCE;
}

static bool tracks_gaps(const struct group *group)
{
    return group->plan->path.corner_count > 0 && sprites_can_end(group);
}

static flicks exit_age(const struct group *group, const struct sprite *sprite,
                       const struct sprite_class *sprite_class)
{
    struct rect area = layer_area(&group->layer, group->plan->area);
    int64_t elapsed = NEVER;
    for (int axis = 0; axis < 2; axis++)
        elapsed = min64(elapsed, straight_exit_time(sprite->straight.origin[axis],
                                                    sprite->speed[axis], sprite_class->unit,
                                                    rect_from(area, axis), rect_along(area, axis),
                                                    size_along(sprite_class->anim->size, axis)));
    if (elapsed == NEVER)
        return NEVER;
    struct instant age = layer_age(&group->layer);
    int64_t left = elapsed - (motion_time(sprite_class->unit, age) - sprite->straight.launch_time);
    if (sprite_class->unit.per_frame)
        left = clock_duration_of(&group->layer.context->clock, left);
    return add_saturated(age.time, left);
}

static void schedule_end(struct group *group, size_t index)
{
    const struct sprite *sprite = &group->sprites.items[index];
    const struct sprite_class *sprite_class = &group->classes[group->class_of.items[index]];
    flicks end = group->plan->edge == EDGE_REMOVE ? exit_age(group, sprite, sprite_class) : NEVER;
    if (sprite_class->anim->animation.loop == LOOP_ONCE)
        end = min64(end,
                    add_saturated(sprite->born, animation_length(&sprite_class->anim->animation)));
    event_queue_set(&group->ends, index, max64(end, sprite->born + SHORTEST_INTERVAL));
}

static fixed initial_position(struct group *group, const struct sprite_anim *anim, int axis)
{
    int extent = size_along(anim->size, axis);
    if (!group->layer.plan->placement.random)
        return layer_position(&group->layer, axis, extent);
    struct rect area = layer_area(&group->layer, group->plan->area);
    int slack = max64(rect_along(area, axis) - extent, 0);
    return fixed_from_int(rect_from(area, axis) + random_between(&group->random, 0, slack));
}

static int32_t random_speed(struct group *group)
{
    int32_t speed = random_between(&group->random, group->plan->speed.low, group->plan->speed.high);
    return random_next(&group->random) & 1 ? -speed : speed;
}

fixed sprite_position(const struct group *group, const struct sprite_class *sprite_class,
                      const struct sprite *sprite, int axis)
{
    if (group_is_cyclic(group))
        return cyclic_position(&sprite_class->cycles[axis], sprite, axis);
    int64_t elapsed =
        motion_time(sprite_class->unit, layer_age(&group->layer)) - sprite->straight.launch_time;
    return straight_position(sprite->straight.origin[axis], sprite->speed[axis], sprite_class->unit,
                             elapsed);
}

void group_launch(struct group *group, size_t index, const fixed position[2],
                  const int32_t speed[2])
{
    const struct sprite_class *sprite_class = group_class(group, group->class_of.items[index]);
    struct sprite *sprite = &group->sprites.items[index];
    for (int axis = 0; axis < 2; axis++) {
        sprite->speed[axis] = speed[axis];
        if (group_is_cyclic(group)) {
            sprite->phase[axis] =
                speed[axis] ? cycle_phase(&sprite_class->cycles[axis], position[axis], speed[axis])
                            : (uint64_t)position[axis];
        } else {
            sprite->straight.origin[axis] = position[axis];
            sprite->straight.launch_time =
                motion_time(sprite_class->unit, layer_age(&group->layer));
        }
    }
    if (sprites_can_end(group))
        schedule_end(group, index);
}

static void create_sprite(struct group *group, bool random_velocity)
{
    size_t index = group->sprites.count++;
    group->class_of.items[index] = 2 * group->next_anim + random_velocity;
    group->next_anim = (group->next_anim + 1) % group->plan->anim_count;
    group->sprites.items[index].born = layer_age(&group->layer).time;
    if (group_has_serials(group))
        group->serials.items[index] = group->next_serial++;

    const struct sprite_class *sprite_class = &group->classes[group->class_of.items[index]];
    fixed position[2];
    int32_t speed[2];
    for (int axis = 0; axis < 2; axis++) {
        position[axis] = initial_position(group, sprite_class->anim, axis);
        speed[axis] = random_velocity ? random_speed(group) : group->plan->velocity.along[axis];
        speed[axis] =
            clamp64((int64_t)speed[axis] * sprite_class->refinement, -INT32_MAX, INT32_MAX);
    }
    group_launch(group, index, position, speed);
}

static bool add_sprites(struct group *group, int64_t count, bool at_start)
{
    const struct group_plan *plan = group->plan;
    count = min64(count, MAX_SPRITES - group->layer.context->sprite_count);
    size_t total = group->sprites.count + count;
    if (!array_reserve(&group->sprites, total) || !array_reserve(&group->class_of, total) ||
        (group_has_serials(group) && !array_reserve(&group->serials, total)) ||
        (sprites_can_end(group) && !event_queue_reserve(&group->ends, total)) ||
        (tracks_gaps(group) && !prefix_sums_reserve(&group->gaps, total)))
        return false;

    bool random_velocity = plan->speed.unit.divisor && !(at_start && plan->velocity.unit.divisor);
    for (int64_t i = 0; i < count; i++)
        create_sprite(group, random_velocity);
    if (tracks_gaps(group))
        prefix_sums_resize(&group->gaps, total);
    group->live_count += count;
    group->layer.context->sprite_count += count;
    return true;
}

static void close_gaps(struct group *group)
{
    size_t kept = 0;
    for (size_t i = 0; i < group->sprites.count; i++) {
        if (group->class_of.items[i] == CLASS_ENDED)
            continue;
        flicks end = event_queue_due(&group->ends, i);
        event_queue_set(&group->ends, i, NEVER);
        event_queue_set(&group->ends, kept, end);
        group->sprites.items[kept] = group->sprites.items[i];
        if (group_has_serials(group))
            group->serials.items[kept] = group->serials.items[i];
        group->class_of.items[kept++] = group->class_of.items[i];
    }
    group->sprites.count = kept;
    if (tracks_gaps(group)) {
        prefix_sums_resize(&group->gaps, 0);
        prefix_sums_resize(&group->gaps, kept);
    }
}

static void end_sprite(struct group *group, size_t index)
{
    if (sprites_can_end(group))
        event_queue_set(&group->ends, index, NEVER);
    group->class_of.items[index] = CLASS_ENDED;
    group->live_count--;
    group->changed = true;
    group->layer.context->sprite_count--;

    size_t *count = &group->sprites.count;
    while (*count > 0 && group->class_of.items[*count - 1] == CLASS_ENDED)
        --*count;
    group->tick_end = min64(group->tick_end, *count);
    if (tracks_gaps(group)) {
        prefix_sums_resize(&group->gaps, *count);
        prefix_sums_increment(&group->gaps, index);
    }
}

int64_t group_count(const struct layer *layer)
{
    return ((const struct group *)layer)->live_count;
}

bool group_set_count(struct layer *layer, int64_t wanted)
{
    struct group *group = (struct group *)layer;
    wanted = clamp64(wanted, min64(group->plan->min, group->live_count),
                     max64(group->plan->max, group->live_count));
    group->changed |= wanted != group->live_count;
    while (group->live_count > wanted)
        end_sprite(group, group->sprites.count - 1);
    return add_sprites(group, wanted - group->live_count, false);
}

static bool add_first_sprites(struct group *group)
{
    group->random.state = layer_seed(&group->layer);
    return add_sprites(group, group->plan->count, true) &&
           add_sprites(group, group->plan->extra, false);
}

static bool init(struct layer *layer)
{
    struct group *group = (struct group *)layer;
    const struct group_plan *plan = group->plan = layer->plan->data;
    if (!live_anims_init(&group->live, plan->anims, plan->anim_count, plan->pictures,
                         plan->picture_count))
        return false;
    const struct sprite_anim *anims = group->live.anims ? group->live.anims : plan->anims;
    group->classes = calloc(2 * (plan->anim_count + group->live.count), sizeof *group->classes);
    if (!group->classes)
        return false;
    for (size_t i = 0; i < 2 * plan->anim_count; i++) {
        struct speed_unit unit = i % 2 ? plan->speed.unit : plan->velocity.unit;
        unit.divisor = max64(unit.divisor, 1);
        int32_t refinement =
            plan->collision_mask ? max64((unit.per_frame ? 32768 : 1024) / unit.divisor, 1) : 1;
        unit.divisor *= refinement;
        group->classes[i] = (struct sprite_class){
            .anim = &anims[i / 2], .unit = unit, .refinement = refinement, .cycles_age = -1};
    }
    return add_first_sprites(group);
}

static void finish(struct layer *layer)
{
    struct group *group = (struct group *)layer;
    live_anims_finish(&group->live);
    free(group->classes);
    free(group->sprites.items);
    free(group->class_of.items);
    free(group->serials.items);
    event_queue_finish(&group->ends);
    prefix_sums_finish(&group->gaps);
}

static flicks next_event(const struct layer *layer)
{
    return event_queue_first(&((const struct group *)layer)->ends).due;
}

/*
 * Counts an end on a path, and returns the place in the line at which the sprite was last drawn.
 * Sprites that end at one instant do so from the front, and none of them has moved up yet.
 */
static int64_t count_end_on_path(struct group *group, size_t index)
{
    flicks age = layer_age(&group->layer).time;
    if (age != group->last_end)
        group->last_end_count = 0;
    group->last_end = age;
    return (int64_t)index - prefix_sums_before(&group->gaps, index) + group->last_end_count++;
}

static struct action_list fire(struct layer *layer)
{
    struct group *group = (struct group *)layer;
    size_t index = event_queue_first(&group->ends).id;
    const struct sprite *sprite = &group->sprites.items[index];
    const struct sprite_class *sprite_class = group_class(group, group->class_of.items[index]);
    struct point corner =
        tracks_gaps(group)
            ? group_path_position(group, count_end_on_path(group, index))
            : (struct point){fixed_round(sprite_position(group, sprite_class, sprite, 0)),
                             fixed_round(sprite_position(group, sprite_class, sprite, 1))};
    struct size size = sprite_class->anim->size;
    struct point shift = layer_whole_shift(layer);
    layer->context->event_position =
        (struct point){corner.x + shift.x + size.width / 2, corner.y + shift.y + size.height / 2};
    layer->context->event_container = layer->tree.parent;
    layer->context->has_event_position = true;
    end_sprite(group, index);
    /* Only here, since an action can come during a collision tick, which holds sprites' indices. */
    if (group->sprites.count > 2 * (size_t)group->live_count)
        close_gaps(group);
    return group->plan->on_end;
}

static void period_changed(struct layer *layer)
{
    struct group *group = (struct group *)layer;
    for (size_t i = 0; sprites_can_end(group) && i < group->sprites.count; i++)
        if (group->class_of.items[i] != CLASS_ENDED)
            schedule_end(group, i);
}

static void update(struct layer *layer)
{
    live_anims_request(&((struct group *)layer)->live, layer->context, false);
}

/* Where each picture decides a sprite's later course, it must arrive at its exact time. */
static void values_changed(struct layer *layer)
{
    struct group *group = (struct group *)layer;
    const struct group_plan *plan = group->plan;
    if (plan->velocity.along[0] || plan->velocity.along[1] || plan->speed.high ||
        layer->plan->placement.random || sprites_can_end(group))
        live_anims_request(&group->live, layer->context, true);
}

/* This needs no memory, since the same sprites have been there before. */
static void recreate_sprites(struct group *group)
{
    while (group->live_count > 0)
        end_sprite(group, group->sprites.count - 1);
    group->next_anim = group->next_serial = 0;
    group->changed = false;
    (void)add_first_sprites(group);
}

static void image_changed(struct layer *layer, const struct live_image *image)
{
    struct group *group = (struct group *)layer;
    if (!live_anims_update(&group->live, image, layer->context))
        return;
    size_t class_count = 2 * group->live.count;
    struct group old = *group;
    old.classes = group->classes + class_count;
    for (size_t i = 0; i < class_count; i++) {
        group->classes[i].cycles_age = -1;
        old.classes[i] = group->classes[i];
        old.classes[i].anim = &group->live.previous[i / 2];
    }
    if (!group->changed && layer_age(layer).time == 0)
        recreate_sprites(group);
    else
        group_relayout(group, &old);
    period_changed(layer);
}

/* An unchanged group keeps its new sprites, which were just created for the new size. */
static void copy_state(struct layer *layer, struct layer *old_layer)
{
    struct group *group = (struct group *)layer, *old = (struct group *)old_layer;
    if (old->changed) {
        struct group moved = *old, unused = *group;
        moved.layer = group->layer;
        moved.plan = group->plan;
        moved.classes = group->classes;
        moved.live = group->live;
        unused.live = old->live;
        unused.layer = old->layer;
        unused.plan = old->plan;
        unused.classes = old->classes;
        *group = moved;
        *old = unused;
        group_relayout(group, old);
    }
    period_changed(layer);
}

const struct layer_ops group_ops = {
    .struct_size = sizeof(struct group),
    .init = init,
    .finish = finish,
    .draw = group_draw,
    .next_event = next_event,
    .fire = fire,
    .update = update,
    .values_changed = values_changed,
    .image_changed = image_changed,
    .period_changed = period_changed,
    .copy_state = copy_state,
};
