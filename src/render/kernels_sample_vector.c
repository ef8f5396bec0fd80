/* Transformed items in SSE2 and NEON. */
#include "render/vector.h"

#ifdef KERNELS_VECTOR

/* For vector `i` of a block, counted row by row. */
static VECTOR_INLINE vector coordinates(const struct sample_axis *axis, struct point corner, int i)
{
    return ((const vector *)(axis->columns + corner.x))[i % 2] + axis->rows[corner.y + i / 2];
}

static VECTOR_INLINE vector fractions_of(vector coordinates)
{
    return vector_spread_fractions(coordinates >> FRACTION_SHIFT & FRACTION_MASK);
}

/*
 * A whole block's offsets go through memory first. Moving each from a vector to a register as it is
 * needed would stall an in-order processor.
 */
static VECTOR_INLINE void find_offsets(int32_t offsets[BLOCK_PIXELS],
                                       const struct sample_grid *grid, struct texture texture,
                                       struct point corner)
{
    UNROLLED
    for (int i = 0; i < BLOCK_VECTORS; i++)
        vector_store(offsets + i * LANES,
                     vector_texture_offsets(coordinates(&grid->u, corner, i),
                                            coordinates(&grid->v, corner, i), texture));
    __asm__("" : "+m"(*(int32_t(*)[BLOCK_PIXELS])offsets));
}

static void sample_nearest(struct tile_pixels *restrict tile, const struct sample_grid *grid,
                           block_set blocks)
{
    struct texture texture = grid->texture;
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        int32_t offsets[BLOCK_PIXELS];
        find_offsets(offsets, grid, texture, block_corner(block));
        UNROLLED
        for (int i = 0; i < BLOCK_VECTORS; i++)
            *block_vector(tile, block, i) =
                vector_gather(texture.pixels, offsets + i * LANES).first;
    }
}

static void sample_bilinear(struct tile_pixels *restrict tile, const struct sample_grid *grid,
                            block_set blocks)
{
    struct texture texture = grid->texture;
    const uint32_t *upper = texture.pixels, *lower = upper + texture.stride;
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        struct point corner = block_corner(block);
        int32_t offsets[BLOCK_PIXELS];
        find_offsets(offsets, grid, texture, corner);
#pragma GCC unroll 2 /* more would run out of registers */
        for (int i = 0; i < BLOCK_VECTORS; i++) {
            vector across = fractions_of(coordinates(&grid->u, corner, i));
            *block_vector(tile, block, i) = vector_pack(
                vector_lerp_unpacked(vector_lerp_pairs(upper, offsets + i * LANES, across),
                                     vector_lerp_pairs(lower, offsets + i * LANES, across),
                                     fractions_of(coordinates(&grid->v, corner, i))));
        }
    }
}

struct strip_pixels {
    struct unpacked left, right;
};

/* What the rows of one strip share. */
struct strip {
    int32_t indices[BLOCK_WIDTH];
    vector left_fractions, right_fractions;
};

static VECTOR_INLINE struct strip strip_of(const uint32_t *columns, struct texture texture)
{
    const vector *u = (const vector *)columns;
    struct strip strip = {.left_fractions = fractions_of(u[0]),
                          .right_fractions = fractions_of(u[1])};
    for (int half = 0; half < 2; half++)
        vector_store(strip.indices + half * LANES,
                     vector_texture_offsets(u[half], vector_of(0), texture));
    return strip;
}

static VECTOR_INLINE struct strip_pixels strip_row(const struct strip *strip, const uint32_t *row)
{
    return (struct strip_pixels){
        vector_lerp_pairs(row, strip->indices, strip->left_fractions),
        vector_lerp_pairs(row, strip->indices + LANES, strip->right_fractions)};
}

static VECTOR_INLINE void put_row(vector *to, struct strip_pixels upper, struct strip_pixels lower,
                                  vector fractions)
{
    to[0] = vector_pack(vector_lerp_unpacked(upper.left, lower.left, fractions));
    to[1] = vector_pack(vector_lerp_unpacked(upper.right, lower.right, fractions));
}

static void sample_upright(struct tile_pixels *restrict tile, const struct sample_grid *grid,
                           block_set blocks)
{
    struct texture texture = grid->texture;
    int32_t offsets[TILE_HEIGHT];
    vector fractions[TILE_HEIGHT];
    uint32_t start = grid->v.columns[block_corner(lowest_bit(blocks)).x];
    for (int y = 0; y < TILE_HEIGHT; y += LANES) {
        vector v = vector_load(grid->v.rows + y) + start, four = fractions_of(v);
        vector_store(offsets + y, vector_texture_offsets(vector_of(0), v, texture));
        UNROLLED
        for (int i = 0; i < LANES; i++)
            fractions[y + i] = vector_of(four[i]);
    }

    while (blocks) {
        struct strip_run run = take_strip_run(&blocks);
        struct strip strip = strip_of(grid->u.columns + run.x, texture);
        vector *to = (vector *)tile_pixel(tile, run.x, run.top);
        /* The two rows change roles instead of places, which saves copying them. */
        struct strip_pixels even = {0}, odd = {0};
        ptrdiff_t even_offset = NO_OFFSET, odd_offset = NO_OFFSET;
        for (ptrdiff_t y = run.top; y < run.bottom; y++, to += TILE_STRIDE / LANES) {
            ptrdiff_t upper = offsets[y], lower = upper + texture.stride;
            if (upper == odd_offset) {
                if (lower != even_offset)
                    even = strip_row(&strip, texture.pixels + (even_offset = lower));
                put_row(to, odd, even, fractions[y]);
                continue;
            }
            if (upper != even_offset)
                even = strip_row(&strip, texture.pixels + (even_offset = upper));
            if (lower != odd_offset)
                odd = strip_row(&strip, texture.pixels + (odd_offset = lower));
            put_row(to, even, odd, fractions[y]);
        }
    }
}

static VECTOR_INLINE void store_strip_row(uint8_t *to, struct strip_pixels upper,
                                          struct strip_pixels lower, vector fractions)
{
    vector pixels[2];
    put_row(pixels, upper, lower, fractions);
    vector_store(to, pixels[0]);
    vector_store(to + sizeof(vector), pixels[1]);
}

/* Interpolates one row of the texture for each one or two of the run, and keeps it for the next. */
static void store_samples(uint8_t *corner, size_t pitch_bytes, const struct sample_run *run)
{
    struct strip strips[RUN_STRIPS];
    struct strip_pixels kept[RUN_STRIPS];
    const struct texture texture = run->texture;
    const int count = run->size.width / BLOCK_WIDTH;
    for (int i = 0; i < count; i++)
        strips[i] = strip_of(run->columns + (ptrdiff_t)i * BLOCK_WIDTH, texture);

    const uint32_t *lower = NULL;
    for (int y = 0; y < run->size.height; y++, corner += pitch_bytes) {
        const uint32_t *upper =
            sample_row(texture, sample_index(run->rows[y], texture.size.height));
        for (int i = 0; upper != lower && i < count; i++)
            kept[i] = strip_row(&strips[i], upper);
        lower = upper + texture.stride;
        vector down = fractions_of(vector_of(run->rows[y]));
        if (!run_repeats_row(run, y)) {
            for (int i = 0; i < count; i++) {
                struct strip_pixels next = strip_row(&strips[i], lower);
                store_strip_row(corner + i * sizeof(vector[2]), kept[i], next, down);
                kept[i] = next;
            }
            continue;
        }
        vector further = fractions_of(vector_of(run->rows[++y]));
        vector second[RUN_STRIPS][2]; /* stored afterwards, so that memory is written in order */
        for (int i = 0; i < count; i++) {
            struct strip_pixels above = kept[i], next = strip_row(&strips[i], lower);
            store_strip_row(corner + i * sizeof *second, above, next, down);
            put_row(second[i], above, next, further);
            kept[i] = next;
        }
        corner += pitch_bytes;
        memcpy(corner, second, count * sizeof *second);
    }
}

static VECTOR_INLINE vector alpha_carry(vector front, vector back)
{
    return ((front >> 24) + (back >> 24)) >> 8;
}

static void join(struct tile_pixels *restrict sum, const struct tile_pixels *part, block_set blocks)
{
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        for (int y = 0; y < BLOCK_HEIGHT; y++) {
            const vector *front = (const vector *)block_row(part, block, y);
            uint32_t *row = block_row(sum, block, y);
            vector *back = (vector *)row;
            if (vector_lanes_in_use(alpha_carry(front[0], back[0]),
                                    alpha_carry(front[1], back[1]))) {
                disjoint_over_row(row, block_row(part, block, y));
            } else {
                back[0] += front[0];
                back[1] += front[1];
            }
        }
    }
}

void kernels_sample_with_vector(struct kernels *kernels)
{
    kernels->sample[SAMPLE_NEAREST] = sample_nearest;
    kernels->sample[SAMPLE_BILINEAR] = sample_bilinear;
    kernels->sample[SAMPLE_UPRIGHT] = sample_upright;
    kernels->store_samples = store_samples;
    kernels->join = join;
}

#endif
