#include "engine/layer.h"

#include <stdlib.h>

#include "base/random.h"

static bool starts_hidden(const struct layer_plan *plan)
{
    while (plan && plan->visible)
        plan = plan->parent;
    return plan;
}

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
        .parent_size = container_size(plan->parent, context->size),
        .shown = plan->visible,
        .hidden = starts_hidden(plan),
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
    copy.tree = layer->tree;
    copy.parent_size = layer->parent_size;
    *layer = copy;
    if (layer->ops->copy_state)
        layer->ops->copy_state(layer, old);
}

/* A child that is fading out when its container hides stays hidden when that shows again. */
static void set_hidden(struct layer *layer, bool hidden)
{
    if (hidden == layer->hidden)
        return;
    /* The age and the offset add up to now. */
    layer->age_or_offset = clock_elapsed_since(&layer->context->clock, layer->age_or_offset);
    layer->hidden = hidden;
    if (layer->ops->hidden_changed)
        layer->ops->hidden_changed(layer);
    for (struct layer *child = layer->tree.first_child; child; child = child->tree.next_sibling)
        set_hidden(child, hidden || !child->shown);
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
    if (!layer_is_fading(layer))
        return layer->shown ? FIXED_ONE : 0;
    int64_t change = (layer->shown ? FIXED_ONE : 0) - layer->fade_from;
    flicks passed = layer_age(layer).time - layer->fade_start;
    return layer->fade_from + change * fade_progress(passed, fade_duration(layer)) / FIXED_ONE;
}

void layer_show(struct layer *layer, bool shown)
{
    if (layer->context->skips_fades)
        layer_show_at_once(layer, shown);
    if (shown == layer->shown)
        return;
    layer->fade_from = fade_level(layer);
    layer->fade_start = layer_age(layer).time;
    layer->shown = shown;
    if (!layer->tree.parent || !layer->tree.parent->hidden)
        set_hidden(layer, !shown && fade_duration(layer) == 0);
}

void layer_show_at_once(struct layer *layer, bool shown)
{
    layer->shown = shown;
    layer->fade_start = layer_age(layer).time - fade_duration(layer);
    if (!layer->tree.parent || !layer->tree.parent->hidden)
        set_hidden(layer, !shown);
}

bool layer_is_fading(const struct layer *layer)
{
    flicks duration = fade_duration(layer);
    return duration > 0 && layer_age(layer).time - layer->fade_start < duration;
}

flicks layer_time_at_age(const struct layer *layer, flicks age)
{
    return add_saturated(age, layer->age_or_offset.time);
}

static flicks next_op_event(const struct layer *layer)
{
    return layer->ops->next_event ? layer_time_at_age(layer, layer->ops->next_event(layer)) : NEVER;
}

flicks layer_next_event(const struct layer *layer)
{
    if (layer->hidden)
        return NEVER;
    flicks fade_end = layer->shown ? NEVER : layer->fade_start + fade_duration(layer);
    return min64(layer_time_at_age(layer, fade_end), next_op_event(layer));
}

struct action_list layer_fire(struct layer *layer)
{
    if (next_op_event(layer) <= layer->context->clock.now.time)
        return layer->ops->fire(layer);
    set_hidden(layer, true);
    return (struct action_list){0};
}

uint64_t layer_seed(const struct layer *layer)
{
    return mix_bits(mix_bits(layer->context->seed) ^ layer->plan->name_hash);
}

int64_t layer_fine_position(const struct layer *layer, int axis, int64_t extent)
{
    const struct placement *placement = &layer->plan->placement;
    int64_t slack = size_along(layer->parent_size, axis) - extent;
    return slack * placement->anchor[axis] * (FIXED_ONE / 2) + placement->offset[axis];
}

fixed layer_position(const struct layer *layer, int axis, int extent)
{
    return clamp64(layer_fine_position(layer, axis, extent), fixed_from_int(-INT16_MAX),
                   fixed_from_int(INT16_MAX));
}

uint8_t layer_opacity(const struct layer *layer, fixed cap)
{
    int64_t level = min64(fade_level(layer), cap) * layer->properties.opacity;
    return (level * (layer->properties.tint >> 24) + (INT64_C(1) << 31)) >> 32;
}

struct rect layer_area(const struct layer *layer, struct rect area)
{
    return rect_is_empty(area) ? rect_of_size(layer->parent_size) : area;
}
