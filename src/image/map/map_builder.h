/* Builds a tile map from parts of bitmaps. The Tiled and CSV readers both use it. */
#pragma once

#include "base/tile_map.h"
#include "image/map/tile_transform.h"

/* Each function below sets the error if it fails. */
struct map_builder {
    struct tile_map *map;
    struct size stretch_to; /* or empty */
    int filter;             /* an enum filter */
    struct budget *budget;
    struct error *error;
};

/* Fails unless each side has from 1 to MAX_MAP_CELLS cells. */
bool check_cells(int64_t columns, int64_t rows, struct error *error);

/* Sets the map's size. Call it before the functions below. */
bool map_builder_start(struct map_builder *builder, struct size cells, struct size cell_size);

/* Adds a variant with no frames, and sets *variant to its index, which is never 0. */
bool map_builder_add_variant(struct map_builder *builder, uint32_t *variant);

/* Adds a frame to the latest variant. The duration is positive, or NEVER. */
bool map_builder_add_frame(struct map_builder *builder, const struct bitmap *bitmap,
                           struct rect part, struct tile_transform transform, flicks duration);

/*
 * Adds a frame that never ends and shows a picture as it is, to a map that is not stretched. The
 * picture must lie within `box`. It is not copied, so it must last as long as the map is drawn.
 */
bool map_builder_add_shared_frame(struct map_builder *builder, struct picture *picture,
                                  struct rect box);

/*
 * Adds a grid in front of the others. Unless it has a `single_variant`, its cells are empty and the
 * caller fills them. The pointer is valid until the next grid is added.
 */
struct tile_grid *map_builder_add_grid(struct map_builder *builder, struct tile_grid grid);

/*
 * Adds a grid of one cell that shows a bitmap, scaled smoothly to `rect`. The rectangle is in
 * pixels of the stretched map, relative to the grid's offset.
 */
bool map_builder_add_drawn(struct map_builder *builder, struct tile_grid grid,
                           const struct bitmap *bitmap, struct rect rect);

/* Updates the grid's `bounds` and `animated`. Call it for each variant that the grid uses. */
void map_builder_use_variant(const struct map_builder *builder, struct tile_grid *grid,
                             uint32_t variant);
