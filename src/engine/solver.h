/*
 * The narrow phase: changes the velocities of the pairs that would touch before the next tick.
 *
 * Only velocities change, and only for bodies that approach each other, so nothing is pushed into a
 * wall and nothing sticks. Each path is tested pixel by pixel, so no speed is too high for a wall.
 */
#pragma once

#include "engine/neighbours.h"

/* One bounce, for `on-hit`. */
struct hit {
    struct point position;
    uint8_t groups[2]; /* collision indices */
};

typedef ARRAY(struct hit) hit_array;

/* Set the first five fields and zero the rest to start. */
struct solver {
    struct body *bodies;
    const struct group_motion *motions; /* by collision_index */
    const struct neighbours *neighbours;
    hit_array *hits; /* appended to while it has capacity */
    int ticks_per_second;

    int passes_done;
    bool bounced; /* in this pass */
    size_t next;  /* counts through the pairs, and then the wall pairs */
    struct point sweep_progress;
};

/* True when all velocities are final. */
bool solver_resume(struct solver *solver, int64_t *work);
