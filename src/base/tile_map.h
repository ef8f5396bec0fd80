/*
 * A tile map that is ready for drawing. It never changes.
 *
 * Coordinates are in the map's native pixels. In a stretched map, each edge of each tile is rounded
 * down to a whole pixel, so that neighbours always meet. A tile then has its `drawn_size` or one
 * pixel more, and there is a picture for each case.
 *
 *     native   0    4    8    12
 *     drawn    0     5      11     17      widths 5, 6, 6
 */
#pragma once

#include "base/array.h"
#include "base/flicks.h"
#include "base/picture.h"

#define MAX_MAP_CELLS 4096 /* on a side */

/* Parallax factors are counted in millionths. */
#define PARALLAX_ONE 1000000
#define MAX_PARALLAX 1000

struct tile_frame {
    flicks until;            /* end time within its cycle; NEVER if it does not end */
    struct rect box;         /* relative to the top left of its cell */
    struct size drawn_size;  /* after stretching, rounded down */
    uint32_t pictures[2][2]; /* [a pixel wider][a pixel taller] */
};

/* A tile with one set of flips, size and rotation. It is a range of the map's frames. */
struct tile_variant {
    uint32_t first_frame, frame_count;
};

/* A grid of tiles: a tile layer, an image with its repeats, or one object. */
struct tile_grid {
    struct point offset;
    struct size cells, step;
    uint32_t *variants;      /* for each cell, row by row; 0 is none */
    uint32_t single_variant; /* for every cell, if `variants` is NULL */
    struct rect bounds;      /* of the boxes of all its frames */
    bool backward[2];        /* drawn from right to left; from bottom to top */
    bool repeats[2];         /* its one cell repeats without end, across; down */
    int32_t lag[2];          /* PARALLAX_ONE minus the parallax factor: 0 moves with the map */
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
    ARRAY(struct picture *) own_pictures; /* those of them that are freed with the map */
    struct point parallax_origin;  /* with this at the scene's centre, parallax moves no grid */
    bool resampled;                /* a tile was scaled or rotated with the filter */
    bool has_background, has_text; /* in the file, whether they are drawn or not */
};

/* Converts a native coordinate to a stretched one. Both are relative to the map's top left. */
static inline int64_t tile_map_stretch(const struct tile_map *map, int axis, int64_t position)
{
    int own = size_along(map->native_size, axis), drawn = size_along(map->size, axis);
    return own == drawn ? position : floor_div(position * drawn, own);
}
