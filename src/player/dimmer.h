/* The overlay that darkens a screen which has no backlight. It covers the whole screen, so nothing
 * goes on a hardware plane while it is drawn. */
#pragma once

#include "base/draw_list.h"
#include "display/display.h"

/* The picture is not dimmed, and a backlight is left as it is. */
#define BRIGHTNESS_UNSET (-1)

struct dimming {
    fixed brightness;      /* from 0 to FIXED_ONE, or BRIGHTNESS_UNSET */
    const char *backlight; /* the name of the one that dims a built-in panel, or NULL */
};

struct dimmer {
    struct dimming dimming;
    struct picture *tile; /* black; NULL until it is needed */
};

void dimmer_finish(struct dimmer *dimmer);

/* `screen` is the display's upright size. False if memory ran out. */
bool dimmer_draw(struct dimmer *dimmer, const struct display *display, struct size screen,
                 struct draw_list *overlay);
