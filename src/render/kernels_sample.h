/* What the kernels that sample a texture take, and the parts that their tiers share. */
#pragma once

#include "base/fixed.h"
#include "render/texture.h"
#include "render/tile.h"

/*
 * One coordinate in the texture for each pixel of a tile: columns[x] + rows[y], as a `fixed`. The
 * terms may wrap around. Only the entries of the blocks to sample need to be set.
 */
struct sample_axis {
    _Alignas(32) uint32_t columns[TILE_WIDTH];
    uint32_t rows[TILE_HEIGHT];
};

struct sample_grid {
    struct sample_axis u, v;
    struct texture texture;
};

/* A run is at most this wide, so that a kernel's working memory fits the first-level cache. */
#define MAX_RUN_WIDTH 512
#define RUN_STRIPS (MAX_RUN_WIDTH / BLOCK_WIDTH)

/* The coordinates for whole tiles side by side, in which a texture is not turned. */
struct sample_run {
    _Alignas(32) uint32_t columns[MAX_RUN_WIDTH]; /* u */
    uint32_t rows[TILE_HEIGHT];                   /* v */
    struct size size;
    struct texture texture;
};

enum sample_method {
    SAMPLE_NEAREST,
    /* Interpolates along two rows and then between them, and rounds each time. */
    SAMPLE_BILINEAR,
    /*
     * The same result for a grid that is not turned, in which rows of the tile share work. u.rows
     * is zero, v.columns is constant, and u.columns steps by at most MAX_UPRIGHT_STEP pixels.
     */
    SAMPLE_UPRIGHT,
    SAMPLE_METHOD_COUNT,
};

enum {
    FRACTION_BITS = 7, /* of a position between two pixels */
    FRACTION_SHIFT = 16 - FRACTION_BITS,
    FRACTION_MASK = (1 << FRACTION_BITS) - 1,
    MAX_UPRIGHT_STEP = 2,
};

/* The first pixel to sample. For a coordinate outside the texture, it and the next are clear. */
static inline int sample_index(uint32_t coordinate, int length)
{
    return max_int(-TEXTURE_MARGIN, min_int((fixed)coordinate >> 16, length));
}

static inline unsigned sample_fraction(uint32_t coordinate)
{
    return coordinate >> FRACTION_SHIFT & FRACTION_MASK;
}

static inline const uint32_t *sample_row(struct texture texture, int row)
{
    return texture.pixels + (ptrdiff_t)row * texture.stride;
}

/* Whether the row of a run after `y` lies between the same two rows of the texture. */
static inline bool run_repeats_row(const struct sample_run *run, int y)
{
    return y + 1 < run->size.height && run->rows[y] >> 16 == run->rows[y + 1] >> 16;
}

/* Is more than a row before the offset of any pixel in a texture. */
#define NO_OFFSET (INT32_MIN / 2)

/* Blocks that lie below each other without a gap. `bottom` is exclusive. */
struct strip_run {
    int x, top, bottom;
};

/* Removes the first run from a set that is not empty. */
static inline struct strip_run take_strip_run(block_set *blocks)
{
    unsigned first = take_lowest_bit(blocks), next = first + 1;
    for (; next % TILE_ROWS != 0 && (*blocks >> next & 1); next++)
        *blocks &= *blocks - 1;
    struct point at = block_corner(first);
    return (struct strip_run){at.x, at.y, at.y + (int)(next - first) * BLOCK_HEIGHT};
}

/*
 * Porter and Duff's "over" for parts that overlap as little as they can. If the alphas add up to
 * at most 255 it is a sum. Otherwise `back` fills just what `front` leaves.
 */
static inline uint32_t disjoint_over(uint32_t front, uint32_t back)
{
    uint32_t room = ~front >> 24, alpha = back >> 24;
    if (alpha <= room)
        return front + back;
    uint32_t share = (room << 16) / alpha;
    for (int shift = 0; shift < 32; shift += 8)
        front += ((back >> shift & 0xff) * share + 0x8000) >> 16 << shift;
    return front;
}

static inline void disjoint_over_row(uint32_t *back, const uint32_t *front)
{
    for (int x = 0; x < BLOCK_WIDTH; x++)
        back[x] = disjoint_over(front[x], back[x]);
}
