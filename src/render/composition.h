/* A frame's items, binned for composing tiles, and the blocks that changed since the last frame. */
#pragma once

#include "render/bins.h"
#include "render/damage_tracker.h"
#include "render/mask_stack.h"
#include "render/sampler.h"
#include "render/thread_pool.h"

struct composition {
    struct thread_pool *pool; /* for binning pages in parallel */
    struct frame frame;
    struct bins bins;
    struct mask_memory mask_memory; /* for the canvases that compose this frame */
    struct sampler *samplers;       /* one for each thread, from the first transformed item on */
    struct damage_tracker tracker;
    /* Accumulates until the owner clears it, so that no damage is lost if a frame fails. */
    struct block_map changed;
    color background; /* of the previous frame; 0 if there was none */
};

/* The struct must be zeroed. False if memory ran out; composition_finish() is safe either way. */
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
