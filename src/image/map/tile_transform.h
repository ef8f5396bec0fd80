/* Flipping and turning a tile. */
#pragma once

#include "base/fit.h"
#include "image/budget.h"

/* The top bits of a tile's number. The diagonal flip comes first. */
#define FLIP_HORIZONTAL 0x80000000u
#define FLIP_VERTICAL 0x40000000u
#define FLIP_DIAGONAL 0x20000000u
#define TILE_NUMBER_BITS 0x0fffffffu

struct tile_transform {
    uint32_t flips;
    struct rect box; /* what the flipped tile fills */
    double degrees;  /* and then how far it is turned, clockwise, about (0, 0) */
};

/* The size of a tile once it is flipped. */
struct size flipped_size(struct rect part, uint32_t flips);

/* Makes a bitmap that is to be scaled to the transform's box. A turn changes that box. */
bool tile_transform_apply(struct tile_transform *transform, const struct bitmap *bitmap,
                          struct rect part, enum filter filter, struct bitmap *transformed,
                          struct budget *budget, struct error *error);

/* Back to straight alpha, such that premultiply() gives the same pixel again. */
color unpremultiply(uint32_t pixel);
