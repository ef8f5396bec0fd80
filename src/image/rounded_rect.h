/* Draws a rectangle with rounded corners, a gradient and a border. */
#pragma once

#include "base/side.h"
#include "base/tiled_picture.h"
#include "image/budget.h"
#include "image/frame_set.h"

/* Enough samples for a corner's pixels to take every level of alpha. */
#define SMOOTH_SAMPLES 16

struct rounded_rect {
    struct size size;
    int radius; /* more than half of the shorter side counts as half of it */
    color fill;
    bool has_gradient; /* from `fill` to `fill_end`, which is at the side `towards` */
    color fill_end;
    enum side towards;
    int border_width; /* the border lies inside the size, and the fill does not reach under it */
    color border;
    int samples; /* along each axis of a pixel, from 1 to SMOOTH_SAMPLES */
};

/* Returns NULL on failure. */
struct picture *rounded_rect_draw(const struct rounded_rect *rect, struct budget *budget,
                                  struct error *error);

/* The same pixels as tiles. Their pictures go into `frame_set`, which must be empty. */
bool rounded_rect_draw_tiled(const struct rounded_rect *rect, struct tiled_picture *tiled,
                             struct frame_set *frame_set, struct budget *budget,
                             struct error *error);
