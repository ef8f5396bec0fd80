/* Samples and blends transformed items, one tile at a time. */
#pragma once

#include "render/kernels.h"
#include "render/mapping.h"
#include "render/video_patch.h"

/* The pixels of a mipmap under a tile: its diagonal of 72 times MAX_SMOOTH_STEP, and neighbours. */
#define MAX_PATCH_SIDE 152

/* A thread's working memory. */
struct sampler {
    struct tile_pixels samples; /* of one item */
    struct tile_pixels sum;     /* of joined items */
    block_set sum_blocks;       /* those that `sum` holds */
    struct sample_grid grid;
    const struct kernels *kernels;
    /* The part that one tile needs of a video frame, or of a mipmap that is not in the cache. */
    uint32_t patch[VIDEO_PATCH_PIXELS(MAX_PATCH_SIDE, MAX_PATCH_SIDE)];
};

static inline void sampler_init(struct sampler *sampler, const struct kernels *kernels)
{
    sampler->kernels = kernels;
    sampler->sum_blocks = 0;
}

enum sample_method sampler_method(const struct mapping *mapping);

/* Some pixels of a mapping's texture. */
struct texture_patch {
    struct texture texture;
    struct point corner; /* in the whole texture */
};

/* For a texture that has no pixels, computes those that a rectangle of the scene samples. */
struct texture_patch sampler_build_patch(struct sampler *sampler, const struct mapping *mapping,
                                         struct rect rect);

/* An item in one tile. */
struct tile_item {
    const struct mapping *mapping;
    struct point corner; /* of the tile, in the scene */
};

/* Those of `blocks` in which a sample may not be clear. */
block_set sampler_touched_blocks(struct tile_item item, block_set blocks);

/* Those of `blocks` in which every sample is sure to be opaque. */
block_set sampler_opaque_blocks(struct tile_item item, block_set blocks);

/* How samples change a tile. */
struct sample_style {
    struct box clip; /* in the tile */
    uint32_t factor; /* premultiplied tint and opacity */
    enum blend blend;
};

/*
 * Paints some of the item's touched blocks, at least one. Those that are also in `replaced` are
 * simply overwritten with the samples.
 */
void sampler_paint(struct sampler *sampler, struct tile_pixels *tile, struct tile_item item,
                   block_set blocks, block_set replaced, struct sample_style style);

/*
 * The samples of parts that abut add up to the samples of the whole. So joined items are summed,
 * each in some of its touched blocks, and the sum is then painted once and emptied.
 */
void sampler_add_to_sum(struct sampler *sampler, struct tile_item item, block_set blocks,
                        uint8_t opacity);
void sampler_paint_sum(struct sampler *sampler, struct tile_pixels *tile,
                       struct sample_style style);
