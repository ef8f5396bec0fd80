/* The pixels that a transformed item is sampled from: those of its picture, or of a mipmap. */
#pragma once

#include "base/picture.h"

/* Sampling reads up to this many pixels beyond each side of a texture, and they must be clear. */
#define TEXTURE_MARGIN 2

/* It may also load, and ignore, this many pixels after the last of the bottom margin. */
#define TEXTURE_PADDING 2

_Static_assert(PICTURE_MARGIN_X >= TEXTURE_MARGIN && PICTURE_MARGIN_Y > TEXTURE_MARGIN,
               "a picture's margin holds that of a texture, and its padding");

struct texture {
    const uint32_t *pixels; /* premultiplied */
    int stride;
    struct size size;
};

static inline struct texture texture_of_picture(const struct picture *picture)
{
    return (struct texture){picture->pixels, picture->stride, rect_size(picture->box)};
}
