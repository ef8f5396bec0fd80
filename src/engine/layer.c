#include "engine/layer.h"

#include <stdlib.h>

#include "base/random.h"

struct layer *layer_create(const struct layer_plan *plan, struct layer_context *context)
{
    const struct layer_ops *ops = plan->ops;
    struct layer *layer = calloc(1, ops->struct_size);
    if (!layer)
        return NULL;
    *layer = (struct layer){
        .ops = ops,
        .plan = plan,
        .context = context,
        .shown = plan->visible,
        .hidden = !plan->visible,
    };
    layer_update_properties(layer);
    if (ops->init && !ops->init(layer)) {
        layer_destroy(layer);
        return NULL;
    }
    return layer;
}

void layer_destroy(struct layer *layer)
{
    if (layer && layer->ops->finish)
        layer->ops->finish(layer);
    free(layer);
}

void layer_copy_state(struct layer *layer, struct layer *old)
{
    struct layer copy = *old;
    copy.plan = layer->plan;
    copy.context = layer->context;
    *layer = copy;
    if (layer->ops->copy_state)
        layer->ops->copy_state(layer, old);
}

static struct instant elapsed_since(const struct layer *layer, struct instant then)
{
    struct instant now = layer->context->clock.now;
    return (struct instant){now.time - then.time, now.subframes - then.subframes};
}

struct instant layer_age(const struct layer *layer)
{
    return layer->hidden ? layer->age_or_offset : elapsed_since(layer, layer->age_or_offset);
}

static void set_hidden(struct layer *layer, bool hidden)
{
    if (hidden != layer->hidden)
        layer->age_or_offset =
            elapsed_since(layer, layer->age_or_offset); /* the age and the offset add up to now */
    layer->hidden = hidden;
}

static flicks fade_duration(const struct layer *layer)
{
    return layer->shown ? layer->plan->fade_in : layer->plan->fade_out;
}

fixed fade_progress(flicks passed, flicks duration)
{
    return passed >= duration ? FIXED_ONE : mul_div_round(passed, FIXED_ONE, duration);
}

static fixed fade_level(const struct layer *layer)
{
    if (layer->hidden)
        return 0;
    int64_t change = (layer->shown ? FIXED_ONE : 0) - layer->fade_from;
    flicks passed = layer->context->clock.now.time - layer->fade_start;
    return layer->fade_from + change * fade_progress(passed, fade_duration(layer)) / FIXED_ONE;
}

void layer_show(struct layer *layer, bool shown)
{
    if (shown == layer->shown)
        return;
    layer->fade_from = fade_level(layer);
    layer->fade_start = layer->context->clock.now.time;
    layer->shown = shown;
    set_hidden(layer, !shown && fade_duration(layer) == 0);
}

/* The scene time at which a layer that is not hidden reaches an age. */
static flicks time_at_age(const struct layer *layer, flicks age)
{
    return add_saturated(age, layer->age_or_offset.time);
}

static flicks next_op_event(const struct layer *layer)
{
    return layer->ops->next_event ? time_at_age(layer, layer->ops->next_event(layer)) : NEVER;
}

flicks layer_next_event(const struct layer *layer)
{
    if (layer->hidden)
        return NEVER;
    flicks fade_end = layer->shown ? NEVER : layer->fade_start + fade_duration(layer);
    return min64(fade_end, next_op_event(layer));
}

struct action_list layer_fire(struct layer *layer)
{
    if (next_op_event(layer) <= layer->context->clock.now.time)
        return layer->ops->fire(layer);
    set_hidden(layer, true);
    return (struct action_list){0};
}

bool layer_draw(struct layer *layer, struct draw_list *list, flicks *steady_until)
{
    if (layer->hidden)
        return true;
    bool fading = layer->context->clock.now.time - layer->fade_start < fade_duration(layer);
    flicks properties_until = layer_update_properties(layer);
    flicks steady_age = fading ? 0 : NEVER;
    size_t first_batch = list->batches.count;
    if (!layer->ops->draw(layer, list, &steady_age))
        return false;
    for (size_t i = first_batch; i < list->batches.count; i++) {
        struct draw_batch *batch = &list->batches.items[i];
        batch->id = draw_batch_id(layer->plan->order, i - first_batch);
        batch->still = properties_until != 0 && (steady_age == NEVER || (batch->still && !fading));
    }
    *steady_until = min64(*steady_until, min64(properties_until, time_at_age(layer, steady_age)));
    return true;
}

uint64_t layer_seed(const struct layer *layer)
{
    return mix_bits(mix_bits(layer->context->seed) ^ layer->plan->name_hash);
}

fixed layer_position(const struct layer *layer, int axis, int extent)
{
    const struct placement *placement = &layer->plan->placement;
    int64_t slack = size_along(layer->context->size, axis) - extent;
    return clamp64(slack * placement->anchor[axis] * (FIXED_ONE / 2) + placement->offset[axis],
                   fixed_from_int(-INT16_MAX), fixed_from_int(INT16_MAX));
}

uint8_t layer_opacity(const struct layer *layer, fixed cap)
{
    int64_t level = min64(fade_level(layer), cap) * layer->properties.opacity;
    return (level * (layer->properties.tint >> 24) + (INT64_C(1) << 31)) >> 32;
}

struct draw_batch layer_batch(const struct layer *layer, struct picture *const *pictures,
                              size_t picture_count)
{
    return (struct draw_batch){
        .pictures = pictures,
        .picture_count = picture_count,
        .clip = rect_of_size(layer->context->size),
        .tint = layer->properties.tint & 0xffffff,
    };
}

struct rect layer_area(const struct layer *layer, struct rect area)
{
    return rect_is_empty(area) ? rect_of_size(layer->context->size) : area;
}

struct rect layer_clip(const struct layer *layer, struct rect area, const bool moves[2])
{
    struct rect scene = rect_of_size(layer->context->size);
    struct rect across = moves[0] ? area : scene, down = moves[1] ? area : scene;
    return rect_intersect(scene, (struct rect){across.x, down.y, across.width, down.height});
}
