/* A rectangle layer. As a bar it is filled as far as a variable says. */
#pragma once

#include "base/side.h"
#include "base/tiled_picture.h"
#include "engine/layer.h"

struct box_plan {
    struct tiled_picture filled;

    bool is_bar;
    uint32_t variable;          /* an index into the plan's providers */
    int64_t min, max;           /* in millionths: the values of an empty and a full bar */
    enum side towards;          /* the bar grows towards this side */
    int border_width;           /* the bar's length is measured inside the border */
    struct tiled_picture empty; /* the border alone; it has no pictures if there is none */
};

extern const struct layer_ops box_ops;
