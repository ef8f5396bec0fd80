/* Where a scene lies on an output, which may show only a part of it. */
#pragma once

#include "render/renderer.h"

/* All three are in the pixels of the upright output. */
struct placement {
    struct rect scene;  /* all of it, scaled; it may reach far beyond the output */
    struct rect window; /* the part of the output in which the scene may show */
    struct rect wall;   /* what a slide or a wipe crosses */
};

/*
 * A part is placed by scaling the whole scene, so the outputs that show parts of one size show
 * pieces of one and the same scaled picture.
 */
struct placement placement_of(const struct renderer_config *config);

/* For an output whose top left pixel is at `corner` of a larger frame. */
struct placement placement_moved(struct placement placement, struct point corner);

/* The part of the output that shows the scene. It may be empty. */
static inline struct rect placement_shown(const struct placement *placement)
{
    return rect_intersect(placement->scene, placement->window);
}
