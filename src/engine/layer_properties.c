/* The present value of each property of a layer: that of its track, or else that of its key. */
#include "engine/layer.h"

static union property_value key_value(const struct layer_plan *plan, enum property property)
{
    union property_value value = {0};
    switch (property) {
    case PROPERTY_POSITION:
        return (union property_value){{plan->placement.offset[0], plan->placement.offset[1]}};
    case PROPERTY_SCALE:
        return (union property_value){{plan->scale[0], plan->scale[1]}};
    case PROPERTY_ANGLE:
        return (union property_value){{plan->angle}};
    case PROPERTY_OPACITY:
        return (union property_value){{plan->opacity}};
    default:
        value.tint = plan->tint;
        return value;
    }
}

union property_value layer_property(const struct layer *layer, enum property property,
                                    flicks *steady_until)
{
    const struct track *track = &layer->tracks[property];
    const struct layer_context *context = layer->context;
    if (!track->is_set)
        return key_value(layer->plan, property);
    return track_value(track, property, context->tweens, context->clock.now.time, steady_until);
}

flicks layer_update_properties(struct layer *layer)
{
    flicks steady_until = NEVER;
    union property_value position = layer_property(layer, PROPERTY_POSITION, &steady_until);
    union property_value scale = layer_property(layer, PROPERTY_SCALE, &steady_until);
    layer->properties = (struct layer_properties){
        .position = {position.numbers[0], position.numbers[1]},
        .scale = {scale.numbers[0], scale.numbers[1]},
        .angle = layer_property(layer, PROPERTY_ANGLE, &steady_until).numbers[0],
        .opacity = layer_property(layer, PROPERTY_OPACITY, &steady_until).numbers[0],
        .tint = layer_property(layer, PROPERTY_TINT, &steady_until).tint,
    };
    return steady_until;
}

static flicks property_steady_until(const struct layer *layer, enum property property)
{
    flicks steady_until = NEVER;
    layer_property(layer, property, &steady_until);
    return steady_until;
}

flicks layer_invisible_until(const struct layer *layer)
{
    const struct layer_properties *properties = &layer->properties;
    flicks until = 0;
    if (properties->opacity == 0)
        until = property_steady_until(layer, PROPERTY_OPACITY);
    if (properties->scale[0] == 0 || properties->scale[1] == 0)
        until = max64(until, property_steady_until(layer, PROPERTY_SCALE));
    if (properties->tint >> 24 == 0)
        until = max64(until, property_steady_until(layer, PROPERTY_TINT));
    return until;
}

int layer_direction(const struct layer *layer)
{
    const struct track *track = &layer->tracks[PROPERTY_POSITION];
    const struct layer_context *context = layer->context;
    if (property_steady_until(layer, PROPERTY_POSITION) != 0)
        return 0;

    /* Three short steps around now vote, so that the jump at the end of a loop does not count. */
    flicks step = max64(track->timing.pass_time.num / track->timing.pass_time.den / 2048, 1);
    int votes = 0;
    fixed last = 0;
    for (int i = -1; i <= 2; i++) {
        fixed x = track_value(track, PROPERTY_POSITION, context->tweens,
                              context->clock.now.time + i * step, &(flicks){NEVER})
                      .numbers[0];
        votes += i < 0 ? 0 : (x > last) - (x < last);
        last = x;
    }
    return (votes > 0) - (votes < 0);
}
