/* Draws the slides of a slideshow in its box: one with its zoom, or two in a transition. */
#pragma once

#include "engine/list_builder.h"
#include "engine/slideshow.h"

struct slide_view {
    const struct slide *slide; /* NULL draws nothing */
    flicks age;                /* since it started to come in */
};

struct slide_views {
    struct slide_view outgoing, incoming;
    bool in_transition; /* or else only the incoming slide is drawn */
    /* For the draw list, so it must last until that has been drawn. */
    struct picture **mixed_pictures; /* room for two */
};

/*
 * The builder is in the coordinates of the box. *steady_for is how long the picture stays the same,
 * and may be NEVER. False if memory ran out.
 */
bool slide_draw(struct list_builder *builder, const struct slideshow_plan *plan,
                const struct slide_views *views, flicks *steady_for);
