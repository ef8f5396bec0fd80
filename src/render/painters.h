/* Shares the rows of tiles of a pass among threads, each with a canvas of its own. */
#pragma once

#include "render/canvas.h"
#include "render/pool.h"

struct painters {
    struct pool pool;
    struct canvas *canvases; /* one for each of the pool's threads */
};

/* Blocks to compose, and where they go: to a surface, or else to a backdrop's tiles. */
struct pass {
    const struct composition *composition;
    struct block_map *blocks;
    const struct surface *surface;
    int degrees; /* by which the surface is turned */
    struct tile_pixels *tiles;
};

/* Starts from all zeros. False if memory ran out; it is safe to finish even then. */
bool painters_init(struct painters *painters, const struct kernels *kernels, int most_threads);
void painters_finish(struct painters *painters);

/* Readies them for passes that use this scaler. False if memory ran out. */
bool painters_add_scratch(struct painters *painters, const struct scaler *scaler);

/* Empties the pass's set of blocks. Returns the bytes written to its surface. */
size_t painters_draw(struct painters *painters, struct pass pass);
