/*
 * A tile map that is ready for drawing. It never changes.
 *
 * Places are in the map's own pixels. A stretched map moves each edge of each tile to a whole
 * pixel, so that neighbours always meet; a tile then comes out at its usual size or one pixel
 * more, and has a picture for each.
 *
 *     own      0    4    8    12
 *     drawn    0     5      11     17      widths 5, 6, 6
 */
#pragma once

#include "base/array.h"
#include "base/flicks.h"
#include "base/picture.h"

#define MAX_MAP_CELLS 4096 /* on a side */

struct tile_frame {
    flicks until;            /* from the start of its cycle; NEVER if it does not end */
    struct rect box;         /* from the top left of its cell */
    struct size drawn_size;  /* as drawn */
    uint32_t pictures[2][2]; /* [a pixel wider][a pixel taller] */
};

/* A tile, flipped one way: a run of the map's frames. */
struct tile_variant {
    uint32_t first_frame, frame_count;
};

/* A grid of tiles: a tile layer, an image with its repeats, or one object. */
struct tile_grid {
    struct point offset;
    struct size cells, step;
    uint32_t *variants;      /* for each cell, row by row; 0 is none */
    uint32_t single_variant; /* for every cell, if `looks` is NULL */
    struct rect bounds;      /* around the boxes of all its frames */
    bool backward[2];        /* drawn from the right; from the bottom */
    bool animated;
    color tint; /* its alpha is the opacity */
};

/* All zeros is an empty map. */
struct tile_map {
    struct size cells;
    struct size native_size, size; /* in pixels, before and after stretching */
    ARRAY(struct tile_grid) grids; /* from back to front */
    ARRAY(struct tile_variant) variants;
    ARRAY(struct tile_frame) frames;
    ARRAY(struct picture *) pictures;
    bool resampled; /* a tile was scaled or rotated with the filter */
};

/* Where an edge is drawn, from the map's top left. */
static inline int64_t tile_map_stretch(const struct tile_map *map, int axis, int64_t place)
{
    int own = size_along(map->native_size, axis), drawn = size_along(map->size, axis);
    return own == drawn ? place : floor_div(place * drawn, own);
}
