/*
 * The walls of a crowded tick, as a short list. A group with many walls is replaced by one wall
 * whose mask is the union of theirs. So no wall pixel is lost, and the cost of a moving body does
 * not depend on the number of walls.
 */
#pragma once

#include "engine/body.h"

/* A group with more walls than this has them merged. */
#define MAX_SEPARATE_WALLS 16

struct group_walls {
    size_t count;
    uint32_t bodies[MAX_SEPARATE_WALLS]; /* the indices of the first walls */
    struct pixel_mask merged;
    ARRAY(uint64_t) words; /* of `merged`; the count is how many have been cleared */
};

/* All zeros is an empty set. Its memory is kept from tick to tick. */
struct wall_set {
    ARRAY(uint32_t) walls;            /* the result: indices of bodies */
    ARRAY(struct group_walls) groups; /* by collision_index */

    body_array *bodies;
    enum wall_set_phase {
        WALL_SET_MEASURING,
        WALL_SET_CLEARING,
        WALL_SET_MERGING,
        WALL_SET_READY,
        WALL_SET_NO_MEMORY,
    } phase;
    size_t next; /* the body or the group at which the phase goes on */
};

/* Merged walls will be appended to `bodies`, which must have room for one for each group. */
void wall_set_begin(struct wall_set *set, body_array *bodies, size_t group_count);

/* The result is WALL_SET_READY or later once the work has ended. */
enum wall_set_phase wall_set_resume(struct wall_set *set, int64_t *work);

void wall_set_finish(struct wall_set *set);
