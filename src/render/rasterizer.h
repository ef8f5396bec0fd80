/* Draws the tiles of a pass. Threads take a row of tiles at a time, each on its own canvas. */
#pragma once

#include "render/mixer.h"
#include "render/thread_pool.h"

struct rasterizer {
    struct thread_pool pool;
    struct canvas *canvases; /* one for each of the pool's threads */
    const struct kernels *kernels;
    size_t row_buffer_pixels;
};

/* The blocks to compose, and their target: `surface`, or `tiles` if that is NULL. */
struct render_pass {
    const struct composition *composition;
    struct block_map *blocks;
    const struct surface *surface;
    int degrees; /* the surface's rotation */
    struct tile_pixels *tiles;
    const struct scene_mix *mix; /* if not NULL, the composition is drawn over it */
};

/* The struct must be zeroed. False if memory ran out; rasterizer_finish() is safe either way. */
bool rasterizer_init(struct rasterizer *rasterizer, const struct kernels *kernels, int max_threads);
void rasterizer_finish(struct rasterizer *rasterizer);

/* Gives each canvas a row buffer of at least this size. False if memory ran out. */
bool rasterizer_reserve_row_buffers(struct rasterizer *rasterizer, size_t pixels);

/* Must come before the first pass to an RGB565 surface. False if memory ran out. */
bool rasterizer_reserve_packed_caches(struct rasterizer *rasterizer);

/* For all threads, and all passes so far. */
struct canvas_totals rasterizer_totals(const struct rasterizer *rasterizer);

/* Draws the pass's blocks, and clears that set. Returns the bytes written to the target. */
size_t rasterizer_draw(struct rasterizer *rasterizer, struct render_pass pass);
