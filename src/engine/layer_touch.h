/* Finds the layer under a touch, by what is drawn there. Points are pixels of the scene. */
#pragma once

#include "engine/layer.h"

/* Whether the layer, its transforms and the clips around it cover the point. */
bool layer_covers(struct layer *layer, struct point at);

/* The topmost layer at the point that takes touches and has no modal container over it, or NULL. */
struct layer *layer_at(const struct layer_context *context, struct point at);

/* Whether one of the layer's containers is not shown, or a modal container shows over it. */
bool layer_is_blocked(const struct layer *layer);
