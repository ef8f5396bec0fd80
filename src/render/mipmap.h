/* A smaller copy of a picture, in which each pixel is the average of a rectangle of its pixels. */
#pragma once

#include "render/texture.h"

/*
 * Pixel i of a mipmap averages `factor` pixels of the picture, from i * factor - phase. These count
 * from the picture's origin and not from its trimmed box, so the frames of an animation line up.
 */
struct mipmap_axis {
    uint16_t factor, phase;
};

struct mipmap_level {
    struct mipmap_axis x, y;
};

/* Whether the level is the picture itself. */
static inline bool mipmap_is_full_size(struct mipmap_level level)
{
    return level.x.factor == 1 && level.y.factor == 1;
}

/* The mipmap's pixels that overlap a rectangle of the picture, and those that lie wholly in it. */
struct rect mipmap_outer_rect(struct mipmap_level level, struct rect rect);
struct rect mipmap_inner_rect(struct mipmap_level level, struct rect rect);

/* The number of pixels that a texture of this size takes, with its margin and padding. */
#define MIPMAP_PIXELS(width, height)                                                               \
    (((size_t)(width) + TEXTURE_MARGIN) * ((height) + 2 * TEXTURE_MARGIN) + TEXTURE_MARGIN +       \
     TEXTURE_PADDING)

/* Computes `part` of the mipmap_outer_rect() of the box in `memory`, which has room for its
 * MIPMAP_PIXELS(). */
struct texture mipmap_build(const struct picture *picture, struct mipmap_level level,
                            struct rect part, uint32_t *memory);
