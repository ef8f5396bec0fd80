/* A layer that shows a tile map. */
#pragma once

#include "base/tile_map.h"
#include "engine/layer.h"

/* Column c starts at floor(c * size.width / cells.width), and likewise for rows. */
struct map_plan {
    struct tile_map *tiles;
    struct size cells; /* columns and rows */
    struct size size;  /* of the whole map as it is drawn, in pixels */
    struct velocity velocity;
};

extern const struct layer_ops map_layer_ops;

/*
 * The current position of the map's top left corner, in its parent's coordinates. On an axis along
 * which it scrolls the map repeats, and this is the last repeat that starts at or before 0, plus
 * the layer's shift.
 */
struct fine_point map_layer_origin(struct layer *layer);
