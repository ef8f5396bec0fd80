#include "render/sampler.h"

#include <stdlib.h>

/* A kernel's coordinate is the sum of two terms that are each cut to 16 bits of fraction. */
#define ROUNDING (2 * (MAPPING_ONE >> 16))

/* A narrower texture mostly stays in the cache. */
#define MIN_PREFETCH_WIDTH 256

/* Both ends are included. */
struct interval {
    int64_t low, high;
};

/* The values that a kernel may get for the axis, in a rectangle of the scene. */
static struct interval values_in(const struct mapping_axis *axis, struct rect rect)
{
    int64_t first = mapping_at(axis, (struct point){rect.x, rect.y});
    int64_t across = axis->per_x * (rect.width - 1), down = axis->per_y * (rect.height - 1);
    return (struct interval){first + min64(across, 0) + min64(down, 0) - ROUNDING,
                             first + max64(across, 0) + max64(down, 0)};
}

static struct rect rect_around(block_set blocks, struct point corner)
{
    struct box box = blocks_bounds(blocks);
    return (struct rect){corner.x + box.left, corner.y + box.top, box.right - box.left,
                         box.bottom - box.top};
}

enum overlap {
    PARTLY,
    WHOLLY
};

/* Those of `blocks` whose values of the axis lie in `wanted`. */
static block_set blocks_within(const struct mapping_axis *axis, struct point corner,
                               block_set blocks, struct interval wanted, enum overlap overlap)
{
    if (!blocks)
        return 0;
    struct interval all = values_in(axis, rect_around(blocks, corner));
    if (all.low >= wanted.low && all.high <= wanted.high)
        return blocks;

    /* A block passes if its distance from the tile's first block is from `least` to `most`. */
    struct interval first =
        values_in(axis, (struct rect){corner.x, corner.y, BLOCK_WIDTH, BLOCK_HEIGHT});
    int64_t least = wanted.low - (overlap == WHOLLY ? first.low : first.high);
    int64_t most = wanted.high - (overlap == WHOLLY ? first.high : first.low);
    if (most < least)
        return 0;
    block_set passed = 0;
    for (int x = 0; x < TILE_WIDTH; x += BLOCK_WIDTH) {
        if ((uint8_t)(blocks >> x) == 0)
            continue;
        uint64_t above_least = axis->per_x * x - least;
        unsigned strip = 0;
#pragma GCC unroll 8
        for (int row = 0; row < TILE_ROWS; row++, above_least += axis->per_y * BLOCK_HEIGHT)
            strip |= (unsigned)(above_least <= (uint64_t)(most - least)) << row;
        passed |= (block_set)strip << x;
    }
    return blocks & passed;
}

/* Those of `blocks` in which the first pixel of a sample lies in this rectangle of the texture. */
static block_set blocks_in_rect(struct tile_item item, block_set blocks, struct rect rect,
                                enum overlap overlap)
{
    struct interval u = {rect.x * MAPPING_ONE, (rect.x + rect.width) * MAPPING_ONE - 1};
    struct interval v = {rect.y * MAPPING_ONE, (rect.y + rect.height) * MAPPING_ONE - 1};
    blocks = blocks_within(&item.mapping->u, item.corner, blocks, u, overlap);
    return blocks_within(&item.mapping->v, item.corner, blocks, v, overlap);
}

/* How many pixels a sample reads after its first, along each axis. */
static int extra_pixels(const struct mapping *mapping)
{
    return mapping->filter == FILTER_SMOOTH;
}

block_set sampler_touched_blocks(struct tile_item item, block_set blocks)
{
    struct size size = item.mapping->texture.size;
    int extra = extra_pixels(item.mapping);
    return blocks_in_rect(item, blocks,
                          (struct rect){-extra, -extra, size.width + extra, size.height + extra},
                          PARTLY);
}

block_set sampler_opaque_blocks(struct tile_item item, block_set blocks)
{
    struct box opaque = item.mapping->opaque;
    int extra = extra_pixels(item.mapping);
    struct rect rect = {opaque.left, opaque.top, opaque.right - opaque.left - extra,
                        opaque.bottom - opaque.top - extra};
    return blocks_in_rect(item, blocks, rect, WHOLLY);
}

/* Sets terms `from` to `to`, a multiple of 4 apart. An item that is not turned has steps of 0. */
static inline void load_terms(uint32_t *terms, int from, int to, int64_t first, int64_t step)
{
    if (step == 0) {
        for (int i = from; i < to; i += 4)
            terms[i] = terms[i + 1] = terms[i + 2] = terms[i + 3] = first >> 16;
        return;
    }
    for (uint32_t *four = terms + from; four < terms + to; four += 4)
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++, first += step)
            four[i] = first >> 16;
}

/* Each term depends on the scene's column or row alone, and not on where the tile is. */
static void load_axis(struct sample_axis *to, const struct mapping_axis *axis, int texture_start,
                      struct point corner, struct box box)
{
    int64_t per_x = axis->per_x, per_y = axis->per_y;
    int64_t column = axis->start - texture_start * MAPPING_ONE + per_x * (corner.x + box.left);
    load_terms(to->columns, box.left, box.right, column, per_x);
    load_terms(to->rows, box.top, box.bottom, per_y * (corner.y + box.top), per_y);
}

/* The pixels of the texture that the samples in a rectangle of the scene read. */
static struct rect texture_part(const struct mapping *mapping, struct rect rect)
{
    struct interval u = values_in(&mapping->u, rect), v = values_in(&mapping->v, rect);
    int left = u.low >> 32, top = v.low >> 32;
    return rect_intersect(
        (struct rect){left, top, (u.high >> 32) + 2 - left, (v.high >> 32) + 2 - top},
        rect_of_size(mapping->texture.size));
}

/*
 * The rows of a wide texture are too far apart for the hardware prefetcher. Unless this is inlined,
 * GCC takes it for a function with no effect, and drops the call.
 */
static inline __attribute__((always_inline)) void prefetch_next_tile(struct tile_item item)
{
    struct rect next = {item.corner.x + TILE_WIDTH, item.corner.y, TILE_WIDTH, TILE_HEIGHT};
    struct rect part = texture_part(item.mapping, next);
    if (part.width > MAX_PATCH_SIDE || part.height > MAX_PATCH_SIDE)
        return;
    for (int y = part.y; y < part.y + part.height; y++) {
        const uint32_t *row = sample_row(item.mapping->texture, y) + part.x;
        for (int x = part.width - 1; x >= 0; x -= LINE_WIDTH)
            __builtin_prefetch(row + x, 0, 2);
    }
}

struct texture_patch sampler_build_patch(struct sampler *sampler, const struct mapping *mapping,
                                         struct rect rect)
{
    const struct picture *picture = mapping->picture;
    struct rect whole = mipmap_outer_rect(mapping->level, picture->box);
    struct rect part = texture_part(mapping, rect), placed = rect_moved(part, whole.x, whole.y);
    return (struct texture_patch){
        picture->video ? video_patch_build(sampler->kernels, picture->video, mapping->level, placed,
                                           sampler->patch)
                       : mipmap_build(picture, mapping->level, placed, sampler->patch),
        {part.x, part.y}};
}

/* Sets the grid for these blocks. */
static void load_grid(struct sampler *sampler, struct tile_item item, block_set blocks)
{
    const struct mapping *mapping = item.mapping;
    struct sample_grid *grid = &sampler->grid;
    struct point start = {0};
    grid->texture = mapping->texture;
    if (!grid->texture.pixels) {
        struct texture_patch patch =
            sampler_build_patch(sampler, mapping, rect_around(blocks, item.corner));
        grid->texture = patch.texture;
        start = patch.corner;
    } else if ((blocks & RIGHT_BLOCKS) == RIGHT_BLOCKS &&
               grid->texture.size.width >= MIN_PREFETCH_WIDTH) {
        prefetch_next_tile(item);
    }
    struct box box = blocks_bounds(blocks);
    load_axis(&grid->u, &mapping->u, start.x, item.corner, box);
    load_axis(&grid->v, &mapping->v, start.y, item.corner, box);
}

enum sample_method sampler_method(const struct mapping *mapping)
{
    if (mapping->filter == FILTER_NEAREST)
        return SAMPLE_NEAREST;
    bool is_upright = mapping->u.per_y == 0 && mapping->v.per_x == 0 &&
                      llabs(mapping->u.per_x) <= MAX_UPRIGHT_STEP * MAPPING_ONE;
    return is_upright ? SAMPLE_UPRIGHT : SAMPLE_BILINEAR;
}

static void sample(const struct sampler *sampler, struct tile_pixels *tile, struct tile_item item,
                   block_set blocks)
{
    if (blocks)
        sampler->kernels->sample[sampler_method(item.mapping)](tile, &sampler->grid, blocks);
}

/*
 * Converts a video frame straight into the tile, if the blocks are whole rows that it fills pixel
 * for pixel. Returns whether it did. From an odd column, it spills into the tile's margins.
 */
static bool copy_video(const struct kernels *kernels, struct tile_pixels *tile,
                       struct tile_item item, block_set blocks)
{
    struct box rows = blocks_bounds(blocks);
    if (!mapping_copies_video(item.mapping) || rows.right - rows.left != TILE_WIDTH ||
        blocks != blocks_under(rows))
        return false;
    const struct video_frame *frame = item.mapping->picture->video;
    struct point at = mapping_pixel_at(item.mapping, item.corner);
    struct rect part = {at.x, at.y + rows.top, TILE_WIDTH, rows.bottom - rows.top};
    if (!size_equal(rect_size(rect_intersect(part, rect_of_size(frame->size))), rect_size(part)))
        return false;
    int spill = part.x % 2;
    part.x -= spill;
    part.width += spill * LINE_WIDTH;
    kernels->convert_video(tile_pixel(tile, -spill, rows.top), TILE_STRIDE, frame, part);
    return true;
}

/* Samples some blocks into `tile`, and others into `samples`. There is at least one in all. */
static inline __attribute__((always_inline)) void
sample_both(struct sampler *sampler, struct tile_pixels *tile, struct tile_item item,
            block_set in_tile, block_set in_samples)
{
    if (!item.mapping->texture.pixels && (!in_tile || !in_samples) &&
        copy_video(sampler->kernels, in_tile ? tile : &sampler->samples, item,
                   in_tile | in_samples))
        return;
    load_grid(sampler, item, in_tile | in_samples);
    sample(sampler, tile, item, in_tile);
    sample(sampler, &sampler->samples, item, in_samples);
}

static void blend_samples(const struct kernels *kernels, struct tile_pixels *tile,
                          struct tile_pixels *samples, block_set blocks, struct sample_style style)
{
    tile_fill_outside(samples, blocks, style.clip, 0);
    kernels->blend[style.blend](tile, samples, blocks, style.factor);
}

void sampler_paint(struct sampler *sampler, struct tile_pixels *tile, struct tile_item item,
                   block_set blocks, block_set replaced, struct sample_style style)
{
    sample_both(sampler, tile, item, blocks & replaced, blocks & ~replaced);
    blend_samples(sampler->kernels, tile, &sampler->samples, blocks & ~replaced, style);
}

static void fade(struct tile_pixels *tile, block_set blocks, const struct kernels *kernels,
                 uint8_t opacity)
{
    static const struct tile_pixels clear;
    kernels->mix(tile, &clear, blocks, 0xff - opacity);
}

void sampler_add_to_sum(struct sampler *sampler, struct tile_item item, block_set blocks,
                        uint8_t opacity)
{
    block_set fresh = blocks & ~sampler->sum_blocks, shared = blocks & sampler->sum_blocks;
    sample_both(sampler, &sampler->sum, item, fresh, shared);
    if (opacity != 0xff) {
        fade(&sampler->sum, fresh, sampler->kernels, opacity);
        fade(&sampler->samples, shared, sampler->kernels, opacity);
    }
    sampler->kernels->join(&sampler->sum, &sampler->samples, shared);
    sampler->sum_blocks |= blocks;
}

void sampler_paint_sum(struct sampler *sampler, struct tile_pixels *tile, struct sample_style style)
{
    blend_samples(sampler->kernels, tile, &sampler->sum, sampler->sum_blocks, style);
    sampler->sum_blocks = 0;
}
