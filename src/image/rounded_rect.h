/* Draws a rectangle with rounded corners and a border. */
#pragma once

#include "base/picture.h"
#include "image/budget.h"

/* Enough samples for a corner's pixels to take every level of alpha. */
#define SMOOTH_SAMPLES 16

struct rounded_rect {
    struct size size;
    int radius; /* more than half of the shorter side counts as half of it */
    color fill;
    int border_width; /* the border lies inside the size, and the fill does not reach under it */
    color border;
    int samples; /* along each axis of a pixel, from 1 to SMOOTH_SAMPLES */
};

/* Returns NULL on failure. */
struct picture *rounded_rect_draw(const struct rounded_rect *rect, struct budget *budget,
                                  struct error *error);
