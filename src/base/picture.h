/* A picture that is ready for drawing. It never changes. */
#pragma once

#include "base/bitmap.h"
#include "base/cancel.h"

/* Clear pixels around a picture, so that a block which overlaps its edge can be read whole. */
#define PICTURE_MARGIN_X 7
#define PICTURE_MARGIN_Y 3

/* Bytes that can be read before and after a mask. Their values mean nothing. */
#define PICTURE_MASK_PADDING 32

struct picture {
    /* Where its pixels lie, from the point that it is drawn at. Clear borders are cut off, so
     * this may be empty. */
    struct rect box;
    /* Premultiplied 0xAARRGGBB: box.height rows, `stride` pixels apart. */
    uint32_t *pixels;
    int stride;

    bool has_opaque, has_translucent;
    /* Of the box and the pixels: pictures that look the same have the same hash. */
    uint64_t hash;
    /*
     * A bit for each pixel that is not clear, and for each that is opaque. A mask is cut into
     * upright strips of 8 pixels, with a byte for each row and the leftmost pixel in bit 0. An
     * empty strip lies on either side.
     */
    uint8_t *visible_mask, *opaque_mask;
};

/* Where a mask keeps the pixel at (x, y), for x from -8. */
static inline ptrdiff_t picture_mask_index(const struct picture *picture, int x, int y)
{
    return (ptrdiff_t)((x + 8) >> 3) * picture->box.height + y;
}

/* Copies `part` of a bitmap, to be drawn with its top left at `offset`. NULL if memory ran out. */
struct picture *picture_create(const struct bitmap *bitmap, struct rect part, struct point offset);

/* As picture_create(), but it can be cancelled. On failure it returns NULL and sets the error. */
struct picture *picture_create_cancellable(const struct bitmap *bitmap, struct rect part,
                                           struct point offset, struct cancel cancel,
                                           struct error *error);

/*
 * The same, but the picture is made in the bitmap's own memory, so that the two never take memory
 * at the same time. The caller no longer owns the pixels, even on failure.
 */
struct picture *picture_create_in_place(struct bitmap bitmap, struct rect part, struct point offset,
                                        struct cancel cancel, struct error *error);

void picture_destroy(struct picture *picture);

/* The most memory that a picture of this size takes. */
uint64_t picture_bytes(struct size size);
