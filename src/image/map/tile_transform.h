/* Flips and rotates a tile. */
#pragma once

#include "base/fit.h"
#include "image/budget.h"

/* Flags in the top bits of a tile's number. The diagonal flip is applied first. */
#define FLIP_HORIZONTAL 0x80000000u
#define FLIP_VERTICAL 0x40000000u
#define FLIP_DIAGONAL 0x20000000u
#define TILE_NUMBER_BITS 0x0fffffffu

struct tile_transform {
    uint32_t flips;
    struct rect box; /* the flipped tile is scaled to this */
    double degrees;  /* then it is rotated clockwise about (0, 0) */
};

/* Whether it neither flips nor rotates. */
static inline bool tile_transform_is_upright(const struct tile_transform *transform)
{
    return !(transform->flips & (FLIP_HORIZONTAL | FLIP_VERTICAL | FLIP_DIAGONAL)) &&
           transform->degrees == 0;
}

/* The size of a tile once it is flipped. */
struct size flipped_size(struct rect part, uint32_t flips);

/*
 * Makes the flipped and rotated bitmap, which the caller scales to `box`. A rotation changes `box`.
 */
bool tile_transform_apply(struct tile_transform *transform, const struct bitmap *bitmap,
                          struct rect part, enum filter filter, struct bitmap *transformed,
                          struct budget *budget, struct error *error);

/* Converts to straight alpha, such that premultiply() gives the same pixel again. */
color unpremultiply(uint32_t pixel);
