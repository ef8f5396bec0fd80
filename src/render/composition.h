/* Draw lists made ready for composing tiles, and where they differ from those before. */
#pragma once

#include "render/bins.h"
#include "render/damage_tracker.h"
#include "render/thread_pool.h"

struct composition {
    struct thread_pool *pool; /* shares the walk over many items */
    struct frame frame;
    struct bins bins;
    struct damage_tracker tracker;
    /* Grows until the owner clears it, so that a frame which fails half way loses nothing. */
    struct block_map changed;
    color background; /* of the frame before; 0 if there was none */
};

/* Starts from all zeros. False if memory ran out; it is safe to finish even then. */
bool composition_init(struct composition *composition, struct thread_pool *pool, struct size output,
                      struct rect scene);
void composition_finish(struct composition *composition);

/* The batches that a backdrop draws behind a composition. Each is NULL if there is no backdrop. */
struct backdrop_records {
    const struct frame_record *before, *now; /* the same pointer if the backdrop has not changed */
};

/*
 * Loads the next frame, as frame_load() does, and adds its differences from the previous frame to
 * `changed`. Returns false if memory ran out.
 */
bool composition_update(struct composition *composition, const struct draw_list *scene,
                        const struct draw_list *overlay, struct backdrop_records backdrop);

/* Marks the whole scene as changed. */
void composition_invalidate(struct composition *composition);
