/* A cached picture of the background and of the still batches at the back of a scene. */
#pragma once

#include "render/rasterizer.h"

/* All zeros is a backdrop that is not in use and holds no memory. */
struct backdrop {
    struct composition composition; /* its `changed` holds the stale blocks of `tiles` */
    struct tile_pixels *tiles;      /* for frame.backdrop */
    struct block_map due;           /* the stale blocks that backdrop_draw() is about to draw */
    size_t batch_count;             /* how many batches it replaces; 0 if it is not in use */
    uint64_t hash;                  /* of the previous frame's still batches */
    bool out_of_memory;             /* frames are then drawn without a backdrop */
};

/*
 * Loads the next frame. If that saves work, the still batches at the back of the scene go to the
 * backdrop. All other batches go to `front`. Returns false if memory ran out.
 */
bool backdrop_update(struct backdrop *backdrop, struct composition *front,
                     const struct draw_list *scene, const struct draw_list *overlay);

/*
 * Redraws the stale tiles of the backdrop that a pass over the `needed` blocks will read. Other
 * tiles stay stale. The backdrop must be in use. Returns the bytes written.
 */
size_t backdrop_draw(struct backdrop *backdrop, struct rasterizer *rasterizer,
                     const struct block_map *needed);

void backdrop_finish(struct backdrop *backdrop);
