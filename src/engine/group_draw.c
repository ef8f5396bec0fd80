/* Converts a group's sprites to draw items. With many sprites, this is the engine's hot path. */
#include <stdatomic.h>
#include <string.h>

#include "engine/group_internal.h"
#include "engine/list_builder.h"
#include "engine/map_layer.h"

/* run_length() compares this many sprites with one memcmp(). */
#define COMPARE_BLOCK 256

/* In sprites. A large group does not fit in the caches. */
#define PREFETCH_DISTANCE 64

/* One thread is used for each so many sprites. They take the group in slices. */
#define SPRITES_PER_THREAD 32768
#define SLICES 32

/*
 * Counts the consecutive sprites before `limit` that have the same picture and opacity, so that the
 * inner loop only has to compute their positions.
 */
static size_t run_length(const struct group *group, size_t first, size_t limit)
{
    const struct sprite *sprites = group->sprites.items;
    const class_index *class_of = group->class_of.items;
    const struct layer_plan *plan = group->layer.plan;
    if (plan->fade_out > 0 && group->ends.heap.count > 0)
        return 1;
    bool depends_on_age =
        plan->fade_in > 0 || group->classes[class_of[first]].anim->animation.count > 1;

    /* A block has one class throughout if it equals itself shifted by one sprite. */
    size_t end = first + 1;
    while (!depends_on_age && end + COMPARE_BLOCK <= limit && class_of[end] == class_of[first] &&
           memcmp(&class_of[end], &class_of[end - 1], COMPARE_BLOCK * sizeof *class_of) == 0)
        end += COMPARE_BLOCK;
    while (end < limit && class_of[end] == class_of[first] &&
           (!depends_on_age || sprites[end].born == sprites[first].born))
        end++;
    return end - first;
}

/* The level of a sprite's own fade: in after it is created, and out before a scheduled end. */
static fixed sprite_fade(const struct group *group, size_t index, flicks age, flicks *steady_until)
{
    const struct layer_plan *plan = group->layer.plan;
    flicks sprite_age = age - group->sprites.items[index].born;
    if (sprite_age < plan->fade_in)
        *steady_until = 0;
    fixed level = fade_progress(sprite_age, plan->fade_in);

    flicks end = group->ends.heap.count > 0 ? event_queue_due(&group->ends, index) : NEVER;
    if (end == NEVER)
        return level;
    *steady_until = min64(*steady_until, end - plan->fade_out);
    return min64(level, fade_progress(end - age, plan->fade_out));
}

static struct draw_item item_of(const struct group *group, size_t index, flicks age,
                                flicks *steady_until)
{
    const struct sprite_anim *anim = group->classes[group->class_of.items[index]].anim;
    flicks born = group->sprites.items[index].born;
    struct shown_frame frame = animation_at(&anim->animation, age - born);
    *steady_until = min64(*steady_until, add_saturated(born, frame.until));
    return (struct draw_item){
        .picture = anim->first_picture + frame.picture,
        .opacity = layer_opacity(&group->layer, sprite_fade(group, index, age, steady_until)),
    };
}

/* Adds 1 to *resting if the sprite does not move on this axis. */
static inline int16_t cyclic_pixel(const struct cycle *cycle, const struct sprite *sprite, int axis,
                                   size_t *resting)
{
    if (__builtin_expect(sprite->speed[axis] != 0, true))
        return cycle_pixel(cycle, sprite->phase[axis], sprite->speed[axis]);
    ++*resting;
    return fixed_round((fixed)sprite->phase[axis]);
}

/*
 * place_cyclic() and place_straight() also set moves[axis] if any sprite moves on that axis. This
 * is inlined so that `mirrored` is a constant.
 */
static inline __attribute__((always_inline)) void
place_cyclic(struct draw_item *restrict items, struct draw_item item,
             const struct sprite *restrict sprites, size_t count,
             const struct sprite_class *sprite_class, bool mirrored, bool moves[2])
{
    struct cycle across = sprite_class->cycles[0], down = sprite_class->cycles[1];
    across.mirrored = down.mirrored = mirrored;
    size_t resting_x = 0, resting_y = 0;
    for (const struct sprite *sprite = sprites; sprite < sprites + count; sprite++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the array */
        __builtin_prefetch((const void *)((uintptr_t)sprite + PREFETCH_DISTANCE * sizeof *sprite));
        int16_t x = cyclic_pixel(&across, sprite, 0, &resting_x);
        int16_t y = cyclic_pixel(&down, sprite, 1, &resting_y);
        memcpy(items, &item, sizeof item);
        items->x = x;
        items++->y = y;
    }
    moves[0] |= resting_x < count;
    moves[1] |= resting_y < count;
}

static void place_straight(struct draw_item *items, struct draw_item item,
                           const struct sprite *sprites, size_t count, struct speed_unit unit,
                           struct instant age, bool moves[2])
{
    for (size_t i = 0; i < count; i++) {
        const struct sprite *sprite = &sprites[i];
        int64_t elapsed = motion_time(unit, age) - sprite->straight.launch_time;
        int at[2];
        for (int axis = 0; axis < 2; axis++) {
            at[axis] = fixed_round(straight_position(sprite->straight.origin[axis],
                                                     sprite->speed[axis], unit, elapsed));
            moves[axis] |= sprite->speed[axis] != 0;
        }
        item.x = at[0];
        item.y = at[1];
        items[i] = item;
    }
}

/* A range of a group's sprites, and what was found while placing them. */
struct slice {
    size_t first, end;
    flicks steady_until;
    bool moves[2];
};

/* Writes an item for each sprite of a slice that has not ended. */
static void place_slice(struct group *group, struct slice *slice, struct draw_item *items)
{
    struct instant age = layer_age(&group->layer);
    struct slice own = *slice; /* threads must not keep writing to one cache line */
    for (size_t first = own.first, count = 1; first < own.end; first += count) {
        count = 1;
        if (group->class_of.items[first] == CLASS_ENDED)
            continue;
        count = run_length(group, first, own.end);
        const struct sprite_class *sprite_class = group_class(group, group->class_of.items[first]);
        const struct sprite *sprites = &group->sprites.items[first];
        struct draw_item item = item_of(group, first, age.time, &own.steady_until);
        if (group->plan->edge == EDGE_BOUNCE)
            place_cyclic(items, item, sprites, count, sprite_class, true, own.moves);
        else if (group->plan->edge == EDGE_WRAP)
            place_cyclic(items, item, sprites, count, sprite_class, false, own.moves);
        else
            place_straight(items, item, sprites, count, sprite_class->unit, age, own.moves);
        items += count;
    }
    *slice = own;
}

struct place_job {
    struct group *group;
    struct draw_item *items;
    struct slice slices[SLICES];
    atomic_uint next_slice;
};

static void place_slices(void *context, int thread)
{
    (void)thread;
    struct place_job *job = context;
    for (unsigned i = job->next_slice++; i < SLICES; i = job->next_slice++)
        place_slice(job->group, &job->slices[i], job->items + job->slices[i].first);
}

/* As place_slice() for a whole group in which no sprite has ended. */
static void place_on_threads(struct group *group, struct slice *whole, struct draw_item *items,
                             struct task_runner *runner)
{
    /* Bring every class up to date, so that the threads only read the group. */
    for (size_t i = 0; i < 2 * group->plan->anim_count; i++)
        group_class(group, i);
    struct place_job job = {.group = group, .items = items};
    for (size_t i = 0; i < SLICES; i++)
        job.slices[i] = (struct slice){.first = whole->end * i / SLICES,
                                       .end = whole->end * (i + 1) / SLICES,
                                       .steady_until = NEVER};
    runner->run(runner, whole->end / SPRITES_PER_THREAD, place_slices, &job);
    for (size_t i = 0; i < SLICES; i++) {
        whole->steady_until = min64(whole->steady_until, job.slices[i].steady_until);
        whole->moves[0] |= job.slices[i].moves[0];
        whole->moves[1] |= job.slices[i].moves[1];
    }
}

/* The state that all sprites on a path share at one instant. */
struct path_view {
    const struct tile_path *path;
    const struct map_plan *map;
    struct fine_point origin; /* of the map, plus the group's `position` key */
    struct path_progress leader;
};

static struct path_view path_view_of(const struct group *group)
{
    const struct tile_path *path = &group->plan->path;
    const struct layer *layer = &group->layer;
    struct layer *map = layer->context->layers[path->map];
    const fixed *offset = layer->plan->placement.offset;
    struct fine_point origin = map_layer_origin(map);
    return (struct path_view){
        .path = path,
        .map = map->plan->data,
        .origin = {layer_round(layer, origin.x) + layer_round(layer, offset[0]),
                   layer_round(layer, origin.y) + layer_round(layer, offset[1])},
        .leader = tile_path_progress(path, layer_age(&group->layer).time),
    };
}

static struct path_place path_place(const struct path_view *view, int64_t behind)
{
    struct path_place place =
        tile_path_place(view->path, view->leader, behind, view->map->cells, view->map->size);
    place.position.x += view->origin.x;
    place.position.y += view->origin.y;
    return place;
}

static struct point path_position(const struct path_view *view, int64_t behind)
{
    struct fine_point position = path_place(view, behind).position;
    return (struct point){clamp64(fine_round(position.x), INT16_MIN, INT16_MAX),
                          clamp64(fine_round(position.y), INT16_MIN, INT16_MAX)};
}

struct point group_path_position(const struct group *group, int64_t behind)
{
    const struct path_view view = path_view_of(group);
    return path_position(&view, behind);
}

/* Sets the positions of sprites that follow a path. Returns whether there are any. */
static bool place_on_path(const struct group *group, struct draw_item *items)
{
    const struct path_view view = path_view_of(group);
    for (int64_t i = 0; i < group->live_count; i++) {
        struct point position = path_position(&view, i);
        items[i].x = position.x;
        items[i].y = position.y;
    }
    return group->live_count > 0;
}

/* Gives each item its transform. */
static void set_instances(struct group *group, struct list_builder *builder)
{
    bool on_path = group->plan->path.corner_count > 0;
    const struct path_view view = on_path ? path_view_of(group) : (struct path_view){0};
    flicks age = layer_age(&group->layer).time;
    uint64_t seed = layer_seed(&group->layer);
    for (size_t i = 0, item = 0; i < group->sprites.count; i++) {
        if (group->class_of.items[i] == CLASS_ENDED)
            continue;
        const struct sprite *sprite = &group->sprites.items[i];
        const struct sprite_class *sprite_class = group_class(group, group->class_of.items[i]);
        struct instance instance = {.size = sprite_class->anim->size, .age = age - sprite->born};
        if (group_has_serials(group))
            instance.random = mix_bits(seed + group->serials.items[i]);
        if (on_path) {
            struct path_place place = path_place(&view, item);
            instance.position = place.position;
            instance.direction = place.direction;
        } else {
            instance.position =
                (struct fine_point){sprite_position(group, sprite_class, sprite, 0),
                                    sprite_position(group, sprite_class, sprite, 1)};
            instance.direction = sprite_speed(group, sprite_class, sprite, 0);
        }
        builder_set_instance(builder, item++, &instance);
    }
}

bool group_draw(struct layer *layer, struct list_builder *builder, flicks *steady_until)
{
    struct group *group = (struct group *)layer;
    const struct group_plan *plan = group->plan;
    struct picture *const *pictures = plan->pictures;
    size_t picture_count = plan->picture_count;
    if (!live_anims_list_pictures(&group->live, layer->context, &pictures, &picture_count) ||
        !builder_begin_instances(builder, pictures, picture_count, group->live_count))
        return false;

    struct slice all = {.end = group->sprites.count, .steady_until = *steady_until};
    struct task_runner *runner = builder->list->runner;
    if (runner && all.end >= 2 * SPRITES_PER_THREAD && all.end == (size_t)group->live_count)
        place_on_threads(group, &all, builder->items, runner);
    else
        place_slice(group, &all, builder->items);

    bool on_path = plan->path.corner_count > 0 && place_on_path(group, builder->items);
    *steady_until = on_path || all.moves[0] || all.moves[1] ? 0 : all.steady_until;
    if (builder->transforms)
        set_instances(group, builder);
    if ((plan->edge == EDGE_WRAP || plan->edge == EDGE_REMOVE) &&
        !builder_clip_axes(builder, layer_area(layer, plan->area), all.moves))
        return false;
    builder_end_instances(builder, group->live_count);
    return true;
}
