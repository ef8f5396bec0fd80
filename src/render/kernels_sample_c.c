/* The reference kernels for transformed items. */
#include "render/kernels.h"
#include "render/pixel_c.h"

static inline uint32_t sample_pixel(struct texture texture, uint32_t u, uint32_t v, bool bilinear)
{
    const uint32_t *upper = sample_row(texture, sample_index(v, texture.size.height)) +
                            sample_index(u, texture.size.width);
    if (!bilinear)
        return *upper;
    const uint32_t *lower = upper + texture.stride;
    return lerp(lerp(upper[0], upper[1], sample_fraction(u)),
                lerp(lower[0], lower[1], sample_fraction(u)), sample_fraction(v));
}

static inline void sample_blocks(struct tile_pixels *restrict tile, const struct sample_grid *grid,
                                 block_set blocks, bool bilinear)
{
    struct texture texture = grid->texture;
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        struct point at = block_corner(block);
        for (int y = at.y; y < at.y + BLOCK_HEIGHT; y++)
            for (int x = 0; x < BLOCK_WIDTH; x++)
                *tile_pixel(tile, at.x + x, y) =
                    sample_pixel(texture, grid->u.columns[at.x + x] + grid->u.rows[y],
                                 grid->v.columns[at.x + x] + grid->v.rows[y], bilinear);
    }
}

static void sample_nearest(struct tile_pixels *restrict tile, const struct sample_grid *grid,
                           block_set blocks)
{
    sample_blocks(tile, grid, blocks, false);
}

static void sample_bilinear(struct tile_pixels *restrict tile, const struct sample_grid *grid,
                            block_set blocks)
{
    sample_blocks(tile, grid, blocks, true);
}

static void store_samples(uint8_t *corner, size_t pitch_bytes, const struct sample_run *run)
{
    for (int y = 0; y < run->size.height; y++, corner += pitch_bytes)
        for (int x = 0; x < run->size.width; x++)
            ((uint32_t *)corner)[x] =
                sample_pixel(run->texture, run->columns[x], run->rows[y], true);
}

static void join(struct tile_pixels *restrict sum, const struct tile_pixels *part, block_set blocks)
{
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        for (int y = 0; y < BLOCK_HEIGHT; y++)
            disjoint_over_row(block_row(sum, block, y), block_row(part, block, y));
    }
}

void kernels_sample_with_c(struct kernels *kernels)
{
    kernels->sample[SAMPLE_NEAREST] = sample_nearest;
    kernels->sample[SAMPLE_BILINEAR] = sample_bilinear;
    kernels->sample[SAMPLE_UPRIGHT] = sample_bilinear;
    kernels->store_samples = store_samples;
    kernels->join = join;
}
