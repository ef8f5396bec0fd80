/* What keeps a moving batch off the overlay planes. */
#pragma once

enum plane_obstacle {
    OBSTACLE_NONE,

    /* Of the screen. */
    OBSTACLE_PLANES_OFF,
    OBSTACLE_NO_OVERLAYS,
    OBSTACLE_SCALED_SCENE,

    /* Of the batch itself. */
    OBSTACLE_BLEND,
    OBSTACLE_MASK,
    OBSTACLE_SAMPLED,
    OBSTACLE_SCALED,
    OBSTACLE_TOO_MANY_ITEMS,
    OBSTACLE_TOO_LARGE,
    OBSTACLE_VIDEO,
    OBSTACLE_CHANGES_QUICKLY,
    OBSTACLE_AT_REST,

    /* Of a plan that would have it. */
    OBSTACLE_NO_PLANE_LEFT,
    OBSTACLE_NO_PLANE_FOR_COVER,
    OBSTACLE_COVERED,
    OBSTACLE_UNDER_OVERLAY,
    OBSTACLE_TOO_FAR_BACK,
    OBSTACLE_BANDWIDTH,
    OBSTACLE_REFUSED,
};

/* For the user, about the batch's layer. docs/planes.md lists the cure for each. */
const char *plane_obstacle_text(enum plane_obstacle obstacle);
