#include "engine/layer.h"

flicks layer_update_properties(struct layer *layer)
{
    const struct layer_plan *plan = layer->plan;
    layer->properties = (struct layer_properties){
        .position = {plan->placement.offset[0], plan->placement.offset[1]},
        .scale = {plan->scale[0], plan->scale[1]},
        .angle = plan->angle,
        .opacity = plan->opacity,
        .tint = plan->tint,
    };
    return NEVER;
}
