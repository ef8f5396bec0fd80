/* Which bodies are near enough to meet within a tick. A grid keeps the cost in step with them. */
#pragma once

#include "engine/body.h"

struct pair {
    uint32_t first, second;
};

struct occupant {
    struct rect reach;
    uint32_t body;
    uint8_t party;
};

/* All zeros is the start. Its memory is kept from tick to tick. */
struct neighbours {
    ARRAY(struct pair) pairs;
    ARRAY(uint32_t) cell_ends;
    ARRAY(struct occupant) occupants;
};

/* `foes` has, for each party, a bit for each party that it collides with. False without memory. */
bool neighbours_find(struct neighbours *neighbours, const body_array *bodies, const uint64_t *foes,
                     struct size scene);
void neighbours_finish(struct neighbours *neighbours);
