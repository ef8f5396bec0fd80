/* A picture that is ready for drawing. It never changes. */
#pragma once

#include "base/bitmap.h"

struct picture {
    /* Where its pixels lie, from the point that it is drawn at. Clear borders are cut off, so
     * this may be empty. */
    struct rect box;
    /* Premultiplied 0xAARRGGBB: box.height rows, `stride` pixels apart. */
    uint32_t *pixels;
    int stride;
};

/* Copies `part` of a bitmap, to be drawn with its top left at `offset`. NULL if memory ran out. */
struct picture *picture_create(const struct bitmap *bitmap, struct rect part, struct point offset);
void picture_destroy(struct picture *picture);

/* The most memory that a picture of this size takes. */
uint64_t picture_bytes(struct size size);
