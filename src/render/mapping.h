/* The inverse of an item's transform: for each pixel of the scene, where to sample its texture. */
#pragma once

#include "base/draw_list.h"
#include "render/mipmap.h"
#include "render/tile.h"

/* One pixel of a texture, in the unit of a mapping's coordinates. */
#define MAPPING_ONE (INT64_C(1) << 32)

/* With FILTER_SMOOTH, a step of one pixel in the scene is at most this long in the texture. */
#define MAX_SMOOTH_STEP (2 * MAPPING_ONE + MAPPING_ONE / 512)

/*
 * One coordinate in the texture. Its whole part is the first pixel to sample, and with
 * FILTER_SMOOTH its fraction is the share of the next.
 */
struct mapping_axis {
    int64_t start; /* for pixel (0, 0) of the scene */
    int64_t per_x, per_y;
};

static inline int64_t mapping_at(const struct mapping_axis *axis, struct point pixel)
{
    return axis->start + axis->per_x * pixel.x + axis->per_y * pixel.y;
}

struct mapping {
    const struct picture *picture;
    struct mapping_axis u, v; /* the column and the row */
    struct box bounds;        /* the pixels of the scene that it may change; may be empty */
    struct box opaque;        /* pixels of the texture that are sure to be opaque; may be empty */
    enum filter filter;       /* FILTER_NEAREST also where FILTER_SMOOTH would give the same */
    struct mipmap_level level;
    /* Has no pixels if it is a video frame or a mipmap that is not built, but always has its size.
     */
    struct texture texture;
};

/* Whether it shows a video frame pixel for pixel, upright. */
static inline bool mapping_copies_video(const struct mapping *mapping)
{
    return mapping->picture->video && mapping->filter == FILTER_NEAREST &&
           mapping->u.per_x == MAPPING_ONE && mapping->u.per_y == 0 && mapping->v.per_x == 0 &&
           mapping->v.per_y == MAPPING_ONE;
}

/* The pixel of the texture that is sampled first for a pixel of the scene. */
static inline struct point mapping_pixel_at(const struct mapping *mapping, struct point pixel)
{
    return (struct point){mapping_at(&mapping->u, pixel) >> 32,
                          mapping_at(&mapping->v, pixel) >> 32};
}

/* What the items of a batch share. */
struct mapping_batch {
    struct rect clip; /* in the scene */
    enum filter filter;
    bool joined;
    /* Starts as false. The mipmaps of joined items line up with those of the first. */
    bool has_first;
    int64_t first_u, first_v;
};

/*
 * Two items whose transforms differ by a move of whole pixels of their pictures get coordinates
 * that differ by exactly that move. So no pixel falls between two parts of a picture.
 */
void mapping_init(struct mapping *mapping, const struct picture *picture,
                  const struct transform *transform, struct mapping_batch *batch);
