#include "engine/layer_tree.h"

#include "engine/container.h"

/*
 * Puts layers and their descendants in drawing order. The layer at place N takes the `order` of the
 * Nth layer in the file as its owner number, so that batch ids increase along the list.
 */
static void number_layers(struct layer_context *context, struct layer *first, size_t *place)
{
    for (struct layer *layer = first; layer; layer = layer->tree.next_sibling) {
        layer->tree.owner = context->layers[(*place)++]->plan->order;
        layer->tree.below = context->last;
        context->last = layer;
        number_layers(context, layer->tree.first_child, place);
    }
}

void layer_tree_link(struct layer_context *context, const struct plan *plan)
{
    for (size_t i = plan->layer_count; i-- > 0;) {
        struct layer *layer = context->layers[i];
        const struct layer_plan *parent = layer->plan->parent;
        layer->tree.parent = parent ? context->layers[parent - plan->layers] : NULL;
        struct layer **first = parent ? &layer->tree.parent->tree.first_child : &context->first;
        layer->tree.next_sibling = *first;
        *first = layer;
    }
    number_layers(context, context->first, &(size_t){0});
}

bool layer_draw(struct layer *layer, const struct draw_state *parent, struct draw_list *list,
                struct list_builder *builder, flicks *steady_until)
{
    flicks properties_until = layer_update_properties(layer);
    flicks steady_age = NEVER;
    size_t first_batch = list->batches.count;
    builder_init(builder, layer, list, parent);
    if (layer->properties.scale[0] == 0 || layer->properties.scale[1] == 0)
        builder->state.clip = (struct rect){0};
    else if (!layer->ops->draw(layer, builder, &steady_age))
        return false;

    if (builder->spins || layer_is_fading(layer))
        properties_until = 0;
    builder->state.changing |= properties_until == 0;
    for (size_t i = first_batch; i < list->batches.count; i++) {
        struct draw_batch *batch = &list->batches.items[i];
        batch->id = draw_batch_id(layer->tree.owner, i - first_batch);
        batch->still = !builder->state.changing && (steady_age == NEVER || batch->still);
    }
    flicks items_until = min64(properties_until, layer_time_at_age(layer, steady_age));
    *steady_until = min64(*steady_until, max64(items_until, layer_invisible_until(layer)));
    return true;
}

static bool children_can_be_seen(const struct list_builder *builder)
{
    return !draw_state_is_empty(&builder->state) && builder->opacity > 0;
}

static bool draw_siblings(struct layer *first, const struct draw_state *parent,
                          struct draw_list *list, flicks *steady_until)
{
    for (struct layer *layer = first; layer; layer = layer->tree.next_sibling) {
        struct list_builder builder;
        if (layer->hidden)
            continue;
        if (!layer_draw(layer, parent, list, &builder, steady_until))
            return false;
        if (layer->tree.first_child && children_can_be_seen(&builder) &&
            !draw_siblings(layer->tree.first_child, &builder.state, list, steady_until))
            return false;
    }
    return true;
}

bool layer_tree_draw(const struct layer_context *context, struct draw_list *list,
                     flicks *steady_until)
{
    const struct draw_state scene = draw_state_of_scene(context->size);
    return draw_siblings(context->first, &scene, list, steady_until);
}

bool layer_tree_convert(struct layer *from, struct layer *to, struct point *point)
{
    if (from == to)
        return true;
    struct transform forward = container_to_scene(from), backward = container_to_scene(to);
    struct fine_point result;
    if (!transform_inverse_point(&backward, transform_point(&forward, pixel_centre(*point)),
                                 &result))
        return false;
    *point = point_in_pixels(result);
    return true;
}
