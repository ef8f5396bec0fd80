/* Copies a group's sprites to bodies, and the bodies' new velocities back to the sprites. */
#pragma once

#include "engine/body.h"
#include "engine/group.h"

struct colliding_group {
    struct layer *layer;
    const struct group_plan *plan;
    struct pixel_mask *masks; /* one for each of the plan's pictures */
    /* A speed of 1 in 1/65536 px/s when the tick began: for the plan's `velocity` and `speed`. */
    struct ratio speed_scales[2];
    struct point
        shift; /* of the layer when the tick began; bodies have their parent's coordinates */
};

/* Chooses the sprites of a tick, which are all that the group has now. Returns their number. */
size_t group_bodies_begin(struct colliding_group *colliding);

/* The motion of the group's layer from now to the next tick. A jump is no motion. */
struct group_motion group_bodies_motion(const struct colliding_group *colliding,
                                        int ticks_per_second);

/*
 * Appends a body for each of those sprites, from index `*next` on. `bodies` must have room. True
 * when all are read.
 */
bool group_bodies_resume(const struct colliding_group *colliding, size_t *next, body_array *bodies,
                         int64_t *work);

/* Gives a sprite its body's velocity, unless the sprite has been removed since the tick began. */
void group_bodies_apply(const struct colliding_group *colliding, const struct body *body);
