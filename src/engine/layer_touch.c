#include "engine/layer_touch.h"

#include "engine/container.h"
#include "engine/layer_tree.h"

static bool shape_contains(struct rect rect, const struct transform *transform, struct point at)
{
    struct fine_point source;
    return transform_inverse_point(transform, pixel_centre(at), &source) &&
           rect_contains(rect, point_in_pixels(source));
}

static bool clips_contain(const struct draw_list *list, struct rect clip, uint32_t mask_number,
                          struct point at)
{
    while (mask_number) {
        const struct draw_mask *mask = &list->masks.items[mask_number - 1];
        if (mask->has_shape && !shape_contains(mask->rect, &mask->transform, at))
            return false;
        mask_number = mask->parent;
    }
    return rect_contains(clip, at);
}

/* An item covers the bounding box of its visible pixels. */
static bool batch_covers(const struct draw_list *list, const struct draw_batch *batch,
                         struct point at)
{
    if (!clips_contain(list, batch->clip, batch->mask, at))
        return false;
    for (size_t i = 0; i < batch->count; i++) {
        struct draw_item item = list->items.items[batch->first + i];
        struct rect box = batch->pictures[item.picture]->box;
        if (batch->transformed
                ? shape_contains(box, &list->transforms.items[batch->first_transform + i], at)
                : rect_contains(box, (struct point){at.x - item.x, at.y - item.y}))
            return true;
    }
    return false;
}

static bool builder_covers(const struct list_builder *builder, struct point at)
{
    const struct draw_list *list = builder->list;
    const struct draw_state *state = &builder->instance_state;
    if (builder->instance_size.width > 0 && !builder->layer->ops->taps_items)
        return clips_contain(list, state->clip, state->mask, at) &&
               shape_contains(rect_of_size(builder->instance_size), &state->transform, at);
    for (size_t i = 0; i < list->batches.count; i++)
        if (batch_covers(list, &list->batches.items[i], at))
            return true;
    return false;
}

/* Draws only this layer and its containers. False if it cannot be seen, or memory ran out. */
static bool draw_alone(struct layer *layer, struct draw_list *list, struct list_builder *builder)
{
    struct draw_state parent = draw_state_of_scene(layer->context->size);
    if (layer->tree.parent) {
        if (!draw_alone(layer->tree.parent, list, builder) || draw_state_is_empty(&builder->state))
            return false;
        parent = builder->state;
    }
    return layer_draw(layer, &parent, list, builder, &(flicks){NEVER});
}

bool layer_covers(struct layer *layer, struct point at)
{
    struct draw_list list = {0};
    struct list_builder builder;
    bool covers = draw_alone(layer, &list, &builder) && builder_covers(&builder, at);
    draw_list_finish(&list);
    return covers;
}

/* True for NULL, which stands for the scene. */
static bool is_shown_with_parents(const struct layer *layer)
{
    while (layer && layer->shown)
        layer = layer->tree.parent;
    return !layer;
}

static bool blocks_taps(const struct layer *layer)
{
    const struct container_plan *plan = layer->ops == &container_ops ? layer->plan->data : NULL;
    return plan && plan->modal && is_shown_with_parents(layer);
}

struct layer *layer_at(const struct layer_context *context, struct point at)
{
    for (struct layer *layer = context->last; layer; layer = layer->tree.below) {
        if ((layer->ops->touch || layer->plan->on_tap.count > 0) && is_shown_with_parents(layer) &&
            layer_covers(layer, at))
            return layer;
        if (blocks_taps(layer))
            break;
    }
    return NULL;
}

bool layer_is_blocked(const struct layer *layer)
{
    for (const struct layer *above = layer->context->last; above != layer;
         above = above->tree.below)
        if (blocks_taps(above))
            return true;
    return !is_shown_with_parents(layer->tree.parent);
}
