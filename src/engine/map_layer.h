/* A layer that shows a tile map. */
#pragma once

#include "engine/layer.h"

extern const struct layer_ops map_layer_ops;

/*
 * Where the map's top left is now. On an axis along which it moves the map repeats, and this is
 * the last repeat to start at or before the scene's edge.
 */
struct point map_layer_origin(const struct layer *layer);
