/* Chooses the shape and colours behind the label of a button that has no image. */
#pragma once

#include "image/rounded_rect.h"

/* All zeros is a slate button with a light border. */
struct button_style {
    bool has_background, has_radius;
    color background;
    int radius;
};

struct rounded_rect button_background(const struct button_style *style, struct size size,
                                      bool pressed);

/* Black on a light colour that is mostly opaque, and white on any other. */
color button_label_color(color background);
