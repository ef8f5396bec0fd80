/* Makes pictures from bitmaps, within a budget. */
#pragma once

#include "base/picture.h"
#include "image/budget.h"

/*
 * Makes a picture from part of a bitmap, as picture_create() does, and reserves picture_bytes() of
 * its box. Returns NULL on failure.
 */
struct picture *bitmap_copy_to_picture(const struct bitmap *bitmap, struct rect part,
                                       struct point offset, struct budget *budget,
                                       struct error *error);

/* The same, but it reuses the bitmap's memory. The bitmap is finished, even on failure. */
struct picture *bitmap_move_to_picture(struct bitmap *bitmap, struct rect part, struct point offset,
                                       struct budget *budget, struct error *error);
