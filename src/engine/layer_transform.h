/*
 * The geometry of layers. There are three kinds of coordinates, each inside the next:
 *
 *   an instance's  (0, 0) is the top left of one sprite, particle, text, map, button or container.
 *                  The flip, the scale and the angle map them to
 *   a layer's      in which a layer's anchor, edges and area work. The layer's shift maps them to
 *   a parent's     which are those of the container's box, or of the scene.
 */
#pragma once

#include "engine/layer.h"

/* Whole-pixel coordinates stay within this, so that a sum of four of them fits in an int. */
#define MAX_COORDINATE (1 << 28)

static inline int limit_pixels(int64_t pixels)
{
    return clamp64(pixels, -MAX_COORDINATE, MAX_COORDINATE);
}

/* The pixel in which a point lies. */
static inline struct point point_in_pixels(struct fine_point point)
{
    return (struct point){limit_pixels(point.x >> 16), limit_pixels(point.y >> 16)};
}

/* What a layer transforms as one piece: all of a text, or one sprite of a group. */
struct instance {
    struct fine_point position; /* of its top left, in the layer's coordinates */
    struct size size;
    flicks age;      /* for `spin` */
    uint64_t random; /* chooses its values from the ranges of `angle` and `spin` */
    int direction;   /* of its own motion: below 0 to the left, above 0 to the right */
};

/* The instance of a layer that has only one, at this position. */
struct instance layer_instance(const struct layer *layer, struct fine_point position,
                               struct size size);

/* The top left of an instance of this size, placed by the layer's anchor and its `position` key. */
struct fine_point layer_instance_position(const struct layer *layer, struct size size);

/* A position as the layer draws it: on a whole pixel, unless the layer has `subpixel`. */
static inline int64_t layer_round(const struct layer *layer, int64_t position)
{
    return layer->plan->style.subpixel ? position : fine_round(position) * FIXED_ONE;
}

/* How far tweens and `move` have taken the layer from its `position` key. */
struct fine_point layer_shift(const struct layer *layer);

/* Updates the layer's properties, and returns its shift in whole pixels. */
struct point layer_whole_shift(struct layer *layer);

/* Whether the layer's instances may be flipped, scaled or turned at present. */
bool layer_is_transformed(const struct layer *layer);

/* Maps an instance's coordinates to the layer's. */
struct transform layer_instance_transform(const struct layer *layer,
                                          const struct instance *instance);

/* At most this many pixels of a transformed instance lie beyond a side of its own rectangle. */
int64_t layer_instance_reach(const struct layer *layer, struct size size);
