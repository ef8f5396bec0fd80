/* Shares the rows of tiles of a pass among threads, each with a canvas of its own. */
#pragma once

#include "render/canvas.h"
#include "render/thread_pool.h"

struct rasterizer {
    struct thread_pool pool;
    struct canvas *canvases; /* one for each of the pool's threads */
};

/* Blocks to compose, and where they go: to a surface, or else to a backdrop's tiles. */
struct render_pass {
    const struct composition *composition;
    struct block_map *blocks;
    const struct surface *surface;
    int degrees; /* by which the surface is turned */
    struct tile_pixels *tiles;
};

/* Starts from all zeros. False if memory ran out; it is safe to finish even then. */
bool rasterizer_init(struct rasterizer *rasterizer, const struct kernels *kernels, int max_threads);
void rasterizer_finish(struct rasterizer *rasterizer);

/* Readies them for passes that use this scaler. False if memory ran out. */
bool rasterizer_add_row_buffers(struct rasterizer *rasterizer, const struct scaler *scaler);

/* Empties the pass's set of blocks. Returns the bytes written to its surface. */
size_t rasterizer_draw(struct rasterizer *rasterizer, struct render_pass pass);
