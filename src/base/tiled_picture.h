/*
 * A large picture that is cut into square tiles, of which equal ones are stored once. A plain
 * rectangle of any size has at most 4 different tiles.
 */
#pragma once

#include "base/picture.h"

#define TILED_PICTURE_SIDE 64

/* The columns or rows of tiles from `first` to `last`, which all look like `first`. */
struct tile_run {
    int first, last;
};

struct tiled_picture {
    struct size size;
    struct tile_run columns, rows;
    struct picture *const *pictures; /* the different tiles, row by row */
    size_t picture_count;
};

/* The number of tiles that cover this many pixels. */
static inline int tiles_in(int pixels)
{
    return (pixels + TILED_PICTURE_SIDE - 1) / TILED_PICTURE_SIDE;
}

/* The place of a column or row among the different ones. */
static inline int tile_run_index(struct tile_run run, int tile)
{
    return tile - (clamp64(tile, run.first, run.last) - run.first);
}

static inline uint32_t tiled_picture_index(const struct tiled_picture *tiled, int column, int row)
{
    int different_columns = tile_run_index(tiled->columns, tiles_in(tiled->size.width));
    return tile_run_index(tiled->rows, row) * different_columns +
           tile_run_index(tiled->columns, column);
}
