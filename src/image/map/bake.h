/* Builds a tile map from parts of bitmaps, whichever format they were named in. */
#pragma once

#include "base/tile_map.h"
#include "image/map/pose.h"

/* Every failure below sets the error. */
struct baker {
    struct tile_map *map;
    struct size stretch_to; /* or empty */
    int filter;             /* an enum filter */
    struct budget *budget;
    struct error *error;
};

/* Refuses a grid that is empty or over the limit. */
bool check_cells(int64_t columns, int64_t rows, struct error *error);

/* This comes first. */
bool bake_start(struct baker *baker, struct size cells, struct size cell_size);

/* Adds a look with no frames yet, and gives its number, which is never 0. */
bool bake_look(struct baker *baker, uint32_t *variant);

/* Adds a frame to the newest look. The duration is positive, or NEVER. */
bool bake_frame(struct baker *baker, const struct bitmap *bitmap, struct rect part,
                struct pose pose, flicks duration);

/*
 * Adds a grid in front of the others. Unless it has one look for all, its cells are empty, for the
 * caller to fill. The pointer lasts until the next grid is added.
 */
struct tile_grid *bake_patch(struct baker *baker, struct tile_grid grid);

/* Call this for each look that a grid uses. */
void bake_use(const struct baker *baker, struct tile_grid *grid, uint32_t variant);
