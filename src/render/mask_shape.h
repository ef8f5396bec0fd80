/* The shape of a mask in the output: a parallelogram, and how much of each pixel lies inside it. */
#pragma once

#include "render/kernels.h"

/*
 * The space between two parallel edges. A point (x, y) is inside if x * normal_x + y * normal_y is
 * between `low` and `high`. The normal has length 1, and all four numbers are in 1/2^30.
 */
struct slab {
    int64_t normal_x, normal_y, low, high;
};

struct mask_shape {
    struct slab slabs[2]; /* the shape is their intersection */
    bool soft;            /* or else a pixel is inside if its centre is */
    struct rect bounds;   /* the pixels that it touches, cut to the limit; may be empty */
    bool fills_bounds;    /* its edges lie between pixels, so clipping to `bounds` is exact */
};

/* The mask must have a shape. Its scene is at `origin` in the output, and is cut to `limit`. */
struct mask_shape mask_shape_of(const struct draw_mask *mask, struct point origin,
                                struct rect limit);

/* The share of a pixel that lies inside, from 0 to 255. Valid for pixels in the shape's bounds. */
uint8_t mask_shape_coverage(const struct mask_shape *shape, struct point pixel);

/* Blocks in neither set are wholly outside the shape. */
struct shape_blocks {
    block_set inside, edge;
};

/* Sorts the blocks of the tile at `corner`. */
struct shape_blocks mask_shape_blocks(const struct mask_shape *shape, struct point corner);
