/* Builds a tile map from parts of bitmaps, whichever format they were named in. */
#pragma once

#include "base/tile_map.h"
#include "image/map/tile_transform.h"

/* Every failure below sets the error. */
struct map_builder {
    struct tile_map *map;
    struct size stretch_to; /* or empty */
    int filter;             /* an enum filter */
    struct budget *budget;
    struct error *error;
};

/* Refuses a grid that is empty or over the limit. */
bool check_cells(int64_t columns, int64_t rows, struct error *error);

/* This comes first. */
bool map_builder_start(struct map_builder *builder, struct size cells, struct size cell_size);

/* Adds a look with no frames yet, and gives its number, which is never 0. */
bool map_builder_add_variant(struct map_builder *builder, uint32_t *variant);

/* Adds a frame to the newest look. The duration is positive, or NEVER. */
bool map_builder_add_frame(struct map_builder *builder, const struct bitmap *bitmap,
                           struct rect part, struct tile_transform transform, flicks duration);

/*
 * Adds a grid in front of the others. Unless it has one look for all, its cells are empty, for the
 * caller to fill. The pointer lasts until the next grid is added.
 */
struct tile_grid *map_builder_add_grid(struct map_builder *builder, struct tile_grid grid);

/* Call this for each look that a grid uses. */
void map_builder_use_variant(const struct map_builder *builder, struct tile_grid *grid,
                             uint32_t variant);
