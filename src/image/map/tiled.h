/* Reads maps from the Tiled editor. */
#pragma once

#include "image/map/map.h"
#include "image/map/tileset.h"

/* The limit on positions and offsets, in pixels from the origin. */
#define MAX_POSITION (MAX_MAP_CELLS * MAX_SIDE)

struct tiled {
    const struct map_request *request;
    struct map_builder *builder;
    struct map_arena *arena;
    struct error *error;
    struct tilesets tilesets;
    struct size cell_size;
    bool backward[2];
    bool infinite;
};

/* A layer's offset, opacity, tint and parallax, combined with those of the groups around it. */
struct layer_style {
    double x, y; /* the position of Tiled's origin in the map */
    double opacity;
    color tint;
    double parallax[2];
};

bool tiled_read(struct map_builder *builder, struct map_arena *arena,
                const struct map_request *request);

/* Returns a grid of one cell with this style. */
struct tile_grid grid_of_style(struct layer_style style);

/* The readers for tile layers and object layers. */
bool read_tile_layer(struct tiled *tiled, const struct element *layer, struct layer_style style);
bool read_object_layer(struct tiled *tiled, const struct element *layer, struct layer_style style);

/* Adds a <text>, cut to `box` and rotated about the top left, which is at the grid's offset. */
bool add_text_object(struct tiled *tiled, const struct element *text, struct size box,
                     double degrees, struct tile_grid grid);

/* Extends `bounds`, in cells, to include a tile layer's chunks. */
bool add_chunk_bounds(const struct element *layer, struct rect *bounds, struct error *error);
