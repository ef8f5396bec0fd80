/* Which bodies are near enough to meet within a tick. A grid keeps the cost in step with them. */
#pragma once

#include "engine/body.h"

struct pair {
    uint32_t first, second;
};

struct occupant {
    struct rect reach;
    uint32_t body;
    uint8_t collision_index;
    bool is_wall;
    bool starts_column, starts_row; /* this cell is in the first of those that it reaches */
};

typedef ARRAY(struct pair) pair_array;

/* All zeros is the start. Its memory is kept from tick to tick. */
struct neighbours {
    pair_array pairs, wall_pairs; /* of two that move; and of one that does, and a wall */
    ARRAY(uint32_t) cell_ends;
    ARRAY(struct occupant) occupants;
};

/* `foes` has, for each party, a bit for each party that it collides with. False without memory. */
bool neighbours_find(struct neighbours *neighbours, const body_array *bodies,
                     const uint64_t *collision_mask);
void neighbours_finish(struct neighbours *neighbours);
