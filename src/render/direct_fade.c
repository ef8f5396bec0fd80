#include "render/direct.h"

/* A part of a picture. */
struct source {
    const uint32_t *corner; /* NULL if there is none */
    ptrdiff_t stride;
};

/* Neighbouring tiles that show the same two pictures. */
struct run {
    struct rect rect;
    struct source outgoing, incoming;
};

/* The pixels that the composition would copy to the whole tile, if that is all that it would do. */
static struct source find_source(struct canvas *canvas, const struct composition *composition,
                                 struct rect tile)
{
    uint32_t number = direct_front_item(canvas, composition, tile);
    if (number == NO_ITEM)
        return (struct source){0};
    const struct placed_batch *batch = frame_batch_of_item(&composition->frame, number);
    struct draw_item item = batch->items[number - batch->first];
    const struct picture *picture = batch->pictures[item.picture];
    struct rect place =
        rect_moved(picture->box, batch->origin.x + item.x, batch->origin.y + item.y);
    if (batch->mappings || picture->kind != PICTURE_SOLID ||
        !direct_is_unchanged(batch, number, tile) ||
        !size_equal(rect_size(rect_intersect(place, tile)), rect_size(tile)))
        return (struct source){0};
    ptrdiff_t stride = picture->stride;
    return (struct source){picture->pixels + (tile.y - place.y) * stride + (tile.x - place.x),
                           stride};
}

/* A run of one tile, or an empty one if the tile has to be composed. */
static struct run find_run(struct canvas *canvas, const struct render_pass *pass, struct rect tile,
                           block_set stale)
{
    struct run run = {.rect = tile};
    bool is_direct =
        (direct_blocks(tile) & ~stale) == 0 &&
        (run.incoming = find_source(canvas, pass->mix->incoming, tile)).corner &&
        (run.outgoing = find_source(canvas, pass->mix->outgoing->incoming, tile)).corner &&
        direct_front_item(canvas, pass->composition, tile) == NO_ITEM;
    return is_direct ? run : (struct run){0};
}

static bool continues(const struct run *run, const struct run *next)
{
    int width = run->rect.width;
    return width > 0 && next->outgoing.corner == run->outgoing.corner + width &&
           next->incoming.corner == run->incoming.corner + width;
}

static size_t draw_run(const struct kernels *kernels, const struct render_pass *pass,
                       const struct run *run)
{
    struct rect rect = run->rect;
    for (int y = 0; y < rect.height; y++)
        kernels->store_mix(direct_address(pass->surface, rect.x, rect.y + y),
                           run->outgoing.corner + y * run->outgoing.stride,
                           run->incoming.corner + y * run->incoming.stride, rect.width,
                           pass->mix->layout.opacity);
    return (size_t)rect.width * rect.height * sizeof(uint32_t);
}

size_t direct_fade_draw_row(struct canvas *canvas, const struct render_pass *pass, int row)
{
    const struct scene_mix *mix = pass->mix;
    if (mix->layout.opacity == 0xff || mix->outgoing->outgoing || !direct_can_write(pass))
        return 0;
    block_set *stale = block_map_row(pass->blocks, row);
    struct run run = {0};
    size_t bytes = 0;
    for (int column = 0; column < pass->surface->size.width / TILE_WIDTH; column++) {
        struct rect tile = direct_tile(pass, column, row);
        struct run next = find_run(canvas, pass, tile, stale[column]);
        if (next.rect.width > 0)
            stale[column] = 0;
        if (continues(&run, &next)) {
            run.rect.width += TILE_WIDTH;
        } else {
            bytes += draw_run(canvas->kernels, pass, &run);
            run = next;
        }
    }
    return bytes + draw_run(canvas->kernels, pass, &run);
}
