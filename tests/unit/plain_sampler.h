/*
 * Samples transformed items pixel by pixel, with no tiles, blocks, kernels or cache. It shares the
 * renderer's mappings, which test_render_transforms.c checks against pixman.
 */
#pragma once

#include "render/mapping.h"

/* Premultiplied pixels with a place in the scene; free(bitmap.pixels) releases them. */
struct samples {
    struct bitmap bitmap;
    struct point at;
};

/* The samples of a mapping, in and around its bounds. */
struct samples sample_plainly(const struct mapping *mapping);

/* Puts a part in front of a bitmap that starts at the scene's origin. */
void join_plainly(const struct bitmap *sum, struct samples part, uint8_t opacity);
