#include "engine/container.h"

#include "engine/list_builder.h"

static struct instance instance_of(const struct layer *layer)
{
    struct size size = container_size(layer->plan, layer->context->size);
    return layer_instance(layer, layer_instance_position(layer, size), size);
}

static bool draw(struct layer *layer, struct list_builder *builder, flicks *steady_until)
{
    (void)steady_until;
    const struct container_plan *plan = layer->plan->data;
    struct instance instance = instance_of(layer);
    return builder_enter_instance(builder, &instance) &&
           (!plan->clip || builder_clip(builder, rect_of_size(instance.size))) &&
           builder_fade(builder, builder->opacity);
}

const struct layer_ops container_ops = {
    .struct_size = sizeof(struct layer),
    .draw = draw,
};

struct transform container_to_scene(struct layer *container)
{
    struct transform transform = TRANSFORM_IDENTITY;
    for (struct layer *layer = container; layer; layer = layer->tree.parent) {
        layer_update_properties(layer);
        struct instance instance = instance_of(layer);
        struct transform outer = layer_instance_transform(layer, &instance);
        struct fine_point shift = layer_shift(layer);
        outer.origin.x += shift.x;
        outer.origin.y += shift.y;
        transform = transform_multiply(&outer, &transform);
    }
    return transform;
}
