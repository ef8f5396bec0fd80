/* Maps from the Tiled editor. */
#pragma once

#include "image/map/tileset.h"

/* No place or offset is further from the origin, in pixels. */
#define MAX_PLACE (MAX_MAP_CELLS * MAX_SIDE)

struct tiled {
    struct map_builder *builder;
    struct map_arena *arena;
    struct error *error;
    struct tilesets tilesets;
    struct size cell_size;
    bool backward[2];
    bool infinite;
};

/* What a layer has, together with the groups around it. */
struct layer_style {
    double x, y; /* where the editor's origin is in the map */
    double opacity;
    color tint;
};

bool tiled_read(struct map_builder *builder, struct map_arena *arena, const char *path);

/* A grid of one cell at the style's place. */
struct tile_grid grid_of_style(struct layer_style style);

/* The kinds of layer. */
bool read_tile_layer(struct tiled *tiled, const struct element *layer, struct layer_style style);
bool read_object_layer(struct tiled *tiled, const struct element *layer, struct layer_style style);

/* Widens `bounds`, in cells, to take in a tile layer's chunks. */
bool add_chunk_bounds(const struct element *layer, struct rect *bounds, struct error *error);
