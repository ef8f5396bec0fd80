/* The background and the still batches at the back of a scene, flattened until they change. */
#pragma once

#include "render/composition.h"
#include "render/kernels.h"

/* All zeros is a backdrop that is not in use and holds no memory. */
struct backdrop {
    struct composition composition; /* the owner draws its changes into the tiles */
    struct tile_pixels *tiles;      /* as a frame's backdrop */
    size_t batch_count;             /* how many it stands for; 0 if it is not in use */
    uint64_t hash;                  /* of the still batches last seen */
    bool out_of_memory;             /* a backdrop only saves time, so it is then done without */
};

/*
 * Takes in the next frame of a scene that lies as in `front`, and returns the rest of the list.
 * Makes itself the front's backdrop or withdraws, and adds its changes to the front's.
 */
struct draw_list backdrop_update(struct backdrop *backdrop, const struct draw_list *scene,
                                 struct composition *front);
void backdrop_finish(struct backdrop *backdrop);
