/*
 * Makes groups bounce off each other.
 *
 * At each tick of scene time it looks one tick ahead, and turns every two sprites that would meet
 * on the way. Between ticks they move as any sprite does. Only velocities are changed, and only
 * those of sprites that approach each other, so nothing is pushed through a wall and nothing
 * sticks; and the way is tried pixel by pixel, so nothing is fast enough to tunnel.
 */
#pragma once

#include "engine/neighbours.h"

struct hit {
    struct point spot;
    uint8_t groups[2];
};

struct collider {
    struct layer_context *context;
    struct layer *groups[MAX_COLLIDING_GROUPS];
    uint64_t collision_mask[MAX_COLLIDING_GROUPS];
    size_t group_count;
    int ticks_per_second;

    body_array bodies;
    struct neighbours neighbours;
    ARRAY(struct hit) hits; /* of the last tick */
};

/* Finds the colliding groups among the stage's layers. */
void collider_init(struct collider *collider, struct layer_context *context, size_t layer_count);
void collider_finish(struct collider *collider);

/* The first tick at or after a scene time; NEVER if no group collides. */
flicks collider_tick_from(const struct collider *collider, flicks time);

/* Does the tick that is now. False if nothing moves, so that later ones would find nothing. */
bool collider_tick(struct collider *collider);
