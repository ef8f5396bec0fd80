#include "render/direct.h"

/* Neighbouring tiles that show the same item. */
struct run {
    struct rect rect;
    struct tile_item item; /* in the first tile; it has no mapping if the run is empty */
};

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
    bool is_direct = sampler_method(mapping) == SAMPLE_UPRIGHT && mapping->texture.pixels &&
                     !box_is_empty(mapping->opaque) && direct_is_unchanged(batch, number, tile) &&
                     sampler_opaque_blocks(item, blocks) == blocks;
    return is_direct ? (struct run){tile, item} : (struct run){0};
}

/* Coordinates are cut to 16 bits of fraction term by term, as in a sample_axis. */
static size_t draw_run(const struct kernels *kernels, const struct surface *surface,
                       const struct run *run)
{
    const struct mapping *mapping = run->item.mapping;
    if (!mapping)
        return 0;
    struct rect rect = run->rect;
    struct sample_run samples;
    samples.size = rect_size(rect);
    samples.texture = mapping->texture;
    int64_t u = mapping_at(&mapping->u, run->item.corner), step = mapping->u.per_x;
    for (uint32_t *four = samples.columns; four < samples.columns + rect.width; four += 4)
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++, u += step)
            four[i] = u >> 16;
    for (int y = 0; y < rect.height; y++)
        samples.rows[y] =
            (mapping->v.start >> 16) + (mapping->v.per_y * (run->item.corner.y + y) >> 16);
    kernels->store_samples(direct_address(surface, rect.x, rect.y), surface->pitch_bytes, &samples);
    return (size_t)rect.width * rect.height * sizeof(uint32_t);
}

size_t direct_zoom_draw_row(struct canvas *canvas, const struct render_pass *pass, int row)
{
    if (pass->composition->frame.mappings.count == 0 || !direct_can_write(pass))
        return 0;
    struct size output = pass->surface->size;
    int y = row * TILE_HEIGHT, height = min_int(output.height - y, TILE_HEIGHT);
    block_set *stale = block_map_row(pass->blocks, row);
    struct run run = {0};
    size_t bytes = 0;
    for (int column = 0; column < output.width / TILE_WIDTH; column++) {
        struct rect tile = {column * TILE_WIDTH, y, TILE_WIDTH, height};
        struct run next = find_run(canvas, pass->composition, tile, stale[column]);
        if (next.item.mapping)
            stale[column] = 0;
        if (next.item.mapping == run.item.mapping && run.rect.width < MAX_RUN_WIDTH) {
            run.rect.width += TILE_WIDTH;
        } else {
            bytes += draw_run(canvas->kernels, pass->surface, &run);
            run = next;
        }
    }
    return bytes + draw_run(canvas->kernels, pass->surface, &run);
}
