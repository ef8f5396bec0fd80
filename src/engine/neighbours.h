/*
 * The broad phase: finds the pairs of bodies that are near enough to touch within one tick.
 *
 * It first tries to find every such pair. If there are too many, the tick is crowded and the search
 * starts again with a bound on each body's partners, so that the cost stays proportional to the
 * number of bodies. Moving bodies in a crowd may then pass through each other, but each is still
 * paired with every wall that it can reach.
 */
#pragma once

#include "engine/grid.h"
#include "engine/wall_set.h"

/* Indices of bodies, the lower first. */
struct pair {
    uint32_t first, second;
};

typedef ARRAY(struct pair) pair_array;

struct neighbour_query {
    body_array *bodies; /* at least one, with room for one more for each group */
    /* For each group, a bit for each group that it collides with. */
    const uint64_t *collision_masks;
    size_t group_count;
    struct size scene;
};

/* All zeros is an empty search. Its memory is kept from tick to tick. */
struct neighbours {
    pair_array pairs;      /* the result: two moving bodies each */
    pair_array wall_pairs; /* the result: a moving body and a wall each */

    struct neighbour_query query;
    struct grid grid;
    struct wall_set walls;
    bool crowded;
    enum neighbours_phase {
        NEIGHBOURS_BUILDING_GRID,
        NEIGHBOURS_PAIRING_CELLS,
        NEIGHBOURS_LISTING_WALLS, /* only when crowded */
        NEIGHBOURS_PAIRING_WALLS, /* only when crowded */
        NEIGHBOURS_DONE,
    } phase;
    /* Where the pairing goes on. */
    struct pairing_cursor {
        size_t cell;
        size_t first_run, second_run; /* indices of grid entries */
        size_t paired;                /* entries of the longer run that have their partners */
        size_t body;                  /* for NEIGHBOURS_PAIRING_WALLS */
    } cursor;
};

void neighbours_begin(struct neighbours *neighbours, struct neighbour_query query);

/* True when the search has ended. If memory runs out, it ends with the pairs found so far. */
bool neighbours_resume(struct neighbours *neighbours, int64_t *work);

void neighbours_finish(struct neighbours *neighbours);
