#include "render/direct.h"

#include <stdlib.h>

/* Neighbouring tiles that show the same item. */
struct run {
    struct rect rect;
    struct tile_item item; /* in the first tile; it has no mapping if the run is empty */
};

/* A patch holds what a run of this width samples of a video frame that is made smaller. */
#define MAX_SHRUNK_VIDEO_WIDTH (2 * TILE_WIDTH)

_Static_assert(VIDEO_PATCH_PIXELS(MAX_RUN_WIDTH + 2, TILE_HEIGHT + 2) <=
                       VIDEO_PATCH_PIXELS(MAX_PATCH_SIDE, MAX_PATCH_SIDE) &&
                   VIDEO_PATCH_PIXELS(2 * MAX_SHRUNK_VIDEO_WIDTH + 2, 2 * TILE_HEIGHT + 2) <=
                       VIDEO_PATCH_PIXELS(MAX_PATCH_SIDE, MAX_PATCH_SIDE),
               "the samples of a run fit a patch");

static int max_run_width(const struct mapping *mapping)
{
    if (!mapping || !mapping->picture->video)
        return MAX_RUN_WIDTH;
    if (mapping_copies_video(mapping))
        return MAX_SIDE;
    return llabs(mapping->u.per_x) <= MAPPING_ONE && llabs(mapping->v.per_y) <= MAPPING_ONE
               ? MAX_RUN_WIDTH
               : MAX_SHRUNK_VIDEO_WIDTH;
}

static bool has_kernel(struct tile_item item)
{
    const struct mapping *mapping = item.mapping;
    if (sampler_method(mapping) == SAMPLE_UPRIGHT)
        return mapping->texture.pixels || mapping->picture->video;
    return mapping_copies_video(mapping) && mapping_pixel_at(mapping, item.corner).x % 2 == 0;
}

/* A run of one tile, or an empty one if the tile has to be composed. */
static struct run find_run(struct canvas *canvas, const struct composition *composition,
                           struct rect tile, block_set stale)
{
    block_set blocks = direct_blocks(tile);
    uint32_t number = blocks & ~stale ? NO_ITEM : direct_front_item(canvas, composition, tile);
    if (number == NO_ITEM)
        return (struct run){0};
    const struct placed_batch *batch = frame_batch_of_item(&composition->frame, number);
    if (!batch->mappings || batch->joined)
        return (struct run){0};
    const struct mapping *mapping = &batch->mappings[number - batch->first];
    struct tile_item item = {mapping, {tile.x - batch->origin.x, tile.y - batch->origin.y}};
    bool is_direct = has_kernel(item) && !box_is_empty(mapping->opaque) &&
                     direct_is_unchanged(batch, number, tile) &&
                     sampler_opaque_blocks(item, blocks) == blocks;
    return is_direct ? (struct run){tile, item} : (struct run){0};
}

/* Coordinates are cut to 16 bits of fraction term by term, as in a sample_axis. */
static void sample_run(const struct kernels *kernels, const struct surface *surface,
                       const struct run *run, struct texture_patch patch)
{
    const struct mapping *mapping = run->item.mapping;
    struct rect rect = run->rect;
    struct sample_run samples;
    samples.size = rect_size(rect);
    samples.texture = patch.texture;
    int64_t u = mapping_at(&mapping->u, run->item.corner) - patch.corner.x * MAPPING_ONE;
    int64_t step = mapping->u.per_x, top = (mapping->v.start - patch.corner.y * MAPPING_ONE) >> 16;
    for (uint32_t *four = samples.columns; four < samples.columns + rect.width; four += 4)
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++, u += step)
            four[i] = u >> 16;
    for (int y = 0; y < rect.height; y++)
        samples.rows[y] = top + (mapping->v.per_y * (run->item.corner.y + y) >> 16);
    kernels->store_samples(direct_address(surface, rect.x, rect.y), surface->pitch_bytes, &samples);
}

static size_t draw_run(const struct canvas *canvas, const struct render_pass *pass,
                       const struct run *run)
{
    const struct mapping *mapping = run->item.mapping;
    if (!mapping)
        return 0;
    const struct kernels *kernels = canvas->kernels;
    const struct surface *surface = pass->surface;
    struct rect rect = run->rect;
    struct point corner = run->item.corner;
    if (mapping->texture.pixels) {
        sample_run(kernels, surface, run, (struct texture_patch){.texture = mapping->texture});
    } else if (mapping_copies_video(mapping)) {
        struct point at = mapping_pixel_at(mapping, corner);
        kernels->store_video((uint32_t *)direct_address(surface, rect.x, rect.y),
                             surface->pitch_bytes / sizeof(uint32_t), mapping->picture->video,
                             (struct rect){at.x, at.y, rect.width, rect.height});
    } else {
        struct sampler *sampler = &pass->composition->samplers[canvas->thread];
        struct rect in_scene = {corner.x, corner.y, rect.width, rect.height};
        sampler_init(sampler, kernels);
        sample_run(kernels, surface, run, sampler_build_patch(sampler, mapping, in_scene));
    }
    return (size_t)rect.width * rect.height * sizeof(uint32_t);
}

size_t direct_transformed_draw_row(struct canvas *canvas, const struct render_pass *pass, int row)
{
    if (pass->composition->frame.mappings.count == 0 || !direct_can_write(pass))
        return 0;
    block_set *stale = block_map_row(pass->blocks, row);
    struct run run = {0};
    size_t bytes = 0;
    for (int column = 0; column < pass->surface->size.width / TILE_WIDTH; column++) {
        struct rect tile = direct_tile(pass, column, row);
        struct run next = find_run(canvas, pass->composition, tile, stale[column]);
        if (next.item.mapping)
            stale[column] = 0;
        if (next.item.mapping == run.item.mapping &&
            run.rect.width < max_run_width(run.item.mapping)) {
            run.rect.width += TILE_WIDTH;
        } else {
            bytes += draw_run(canvas, pass, &run);
            run = next;
        }
    }
    return bytes + draw_run(canvas, pass, &run);
}
