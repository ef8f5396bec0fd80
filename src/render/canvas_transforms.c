#include "render/canvas_transforms.h"

static struct tile_item tile_item_of(const struct canvas *canvas, const struct placed_batch *batch,
                                     uint32_t number)
{
    return (struct tile_item){&batch->mappings[number - batch->first],
                              {canvas->rect.x - batch->origin.x, canvas->rect.y - batch->origin.y}};
}

static uint8_t opacity_of(const struct placed_batch *batch, uint32_t number)
{
    return batch->items[number - batch->first].opacity;
}

/* The part of a box that lies in the tile at `corner`, in the tile's coordinates. May be empty. */
static struct box part_in_tile(struct box box, struct point corner)
{
    return (struct box){clamp64(box.left - corner.x, 0, TILE_WIDTH),
                        clamp64(box.top - corner.y, 0, TILE_HEIGHT),
                        clamp64(box.right - corner.x, 0, TILE_WIDTH),
                        clamp64(box.bottom - corner.y, 0, TILE_HEIGHT)};
}

static struct box clip_of(const struct canvas *canvas, const struct placed_batch *batch)
{
    return part_in_tile(batch->clip, (struct point){canvas->rect.x, canvas->rect.y});
}

static struct sample_style style_of(const struct canvas *canvas, const struct placed_batch *batch,
                                    uint8_t opacity)
{
    return (struct sample_style){clip_of(canvas, batch),
                                 premultiply((uint32_t)opacity << 24 | batch->tint), batch->blend};
}

block_set canvas_visible_samples(const struct canvas *canvas, const struct placed_batch *batch,
                                 uint32_t number)
{
    struct tile_item item = tile_item_of(canvas, batch, number);
    struct box bounds = part_in_tile(item.mapping->bounds, item.corner);
    if (box_is_empty(bounds))
        return 0;
    return sampler_touched_blocks(item, blocks_under(bounds) & canvas->coverage.open_blocks);
}

/* Those of `blocks` in which nothing behind the item shows. */
static block_set hidden_blocks(const struct canvas *canvas, const struct placed_batch *batch,
                               uint32_t number, block_set blocks)
{
    struct tile_item item = tile_item_of(canvas, batch, number);
    if (box_is_empty(item.mapping->opaque) || batch->blend != BLEND_NORMAL ||
        opacity_of(batch, number) != 0xff)
        return 0;
    return sampler_opaque_blocks(item, blocks & blocks_inside(clip_of(canvas, batch)));
}

void canvas_occlude_samples(struct canvas *canvas, const struct placed_batch *batch,
                            uint32_t number, block_set blocks)
{
    struct coverage *coverage = &canvas->coverage;
    block_set hidden = hidden_blocks(canvas, batch, number, blocks);
    coverage->open_blocks &= ~hidden;
    if (!coverage->open_blocks) {
        memset(coverage->open, 0, sizeof coverage->open);
        return;
    }
    while (hidden) {
        unsigned block = take_lowest_bit(&hidden);
        memset(&coverage->open[block / TILE_ROWS][block_corner(block).y], 0, BLOCK_HEIGHT);
    }
}

void canvas_paint_samples(struct canvas *canvas, const struct placed_batch *batch, uint32_t number,
                          block_set blocks)
{
    struct tile_item item = tile_item_of(canvas, batch, number);
    uint8_t opacity = opacity_of(batch, number);
    if (batch->joined) {
        sampler_add_to_sum(canvas->sampler, item, blocks,
                           opacity == batch->sum_opacity ? 0xff : opacity);
        canvas->summed = batch;
        return;
    }
    struct sample_style style = style_of(canvas, batch, opacity);
    block_set replaced =
        style.factor == COLOR_WHITE ? hidden_blocks(canvas, batch, number, blocks) : 0;
    sampler_paint(canvas->sampler, &canvas->pixels, item, blocks, replaced, style);
}

void canvas_paint_sum(struct canvas *canvas)
{
    const struct placed_batch *batch = canvas->summed;
    sampler_paint_sum(canvas->sampler, &canvas->pixels,
                      style_of(canvas, batch, batch->sum_opacity));
    canvas->summed = NULL;
}
