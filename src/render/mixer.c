#include "render/mixer.h"

#include <string.h>

enum side {
    OUTGOING,
    INCOMING,
};

static const struct transition_part *part_of(const struct scene_mix *mix, enum side side)
{
    return side == INCOMING ? &mix->layout.incoming : &mix->layout.outgoing;
}

static void compose_side(struct canvas *canvas, const struct scene_mix *mix, enum side side,
                         struct point corner, block_set blocks)
{
    if (side == INCOMING)
        canvas_compose(canvas, mix->incoming, corner, blocks);
    else
        mixer_compose(canvas, mix->outgoing, corner, blocks);
}

static void compose_fade(struct canvas *canvas, const struct scene_mix *mix, struct point corner,
                         block_set blocks)
{
    struct tile_pixels incoming;
    compose_side(canvas, mix, INCOMING, corner, blocks);
    canvas->kernels->copy(&incoming, &canvas->pixels, blocks);
    compose_side(canvas, mix, OUTGOING, corner, blocks);
    canvas->kernels->mix(&canvas->pixels, &incoming, blocks, mix->layout.opacity);
}

/* Copies a box of one tile to another, with the box's top left pixel at `to`. */
static void copy_box(struct tile_pixels *tile, struct point to, const struct tile_pixels *from,
                     struct box box)
{
    for (int y = 0; y < box.bottom - box.top; y++)
        memcpy(tile_pixel(tile, to.x, to.y + y), tile_pixel(from, box.left, box.top + y),
               (box.right - box.left) * sizeof(uint32_t));
}

/*
 * Fills `area`, which is a part of the tile at `corner`, from one side. A picture that has moved
 * needs parts of two of its own tiles.
 */
static void compose_area(struct canvas *canvas, const struct scene_mix *mix, enum side side,
                         struct rect area, struct point corner, struct tile_pixels *result)
{
    struct point offset = part_of(mix, side)->offset;
    struct rect source = rect_moved(area, -offset.x, -offset.y);
    for (int y = source.y & -TILE_HEIGHT; y < source.y + source.height; y += TILE_HEIGHT) {
        for (int x = source.x & -TILE_WIDTH; x < source.x + source.width; x += TILE_WIDTH) {
            struct rect piece =
                rect_intersect(source, (struct rect){x, y, TILE_WIDTH, TILE_HEIGHT});
            struct box box = box_of_rect(rect_moved(piece, -x, -y));
            struct point to = {piece.x + offset.x - corner.x, piece.y + offset.y - corner.y};
            compose_side(canvas, mix, side, (struct point){x, y}, blocks_under(box));
            copy_box(result, to, &canvas->pixels, box);
        }
    }
}

/* For the layouts whose two areas do not overlap. */
static void compose_split(struct canvas *canvas, const struct scene_mix *mix, struct point corner,
                          block_set blocks)
{
    struct box box = blocks_bounds(blocks);
    struct rect bounds = {corner.x + box.left, corner.y + box.top, box.right - box.left,
                          box.bottom - box.top};
    const struct rect areas[] = {[OUTGOING] = rect_intersect(bounds, mix->layout.outgoing.area),
                                 [INCOMING] = rect_intersect(bounds, mix->layout.incoming.area)};
    if (!transition_is_sliding(&mix->layout) &&
        rect_is_empty(areas[OUTGOING]) != rect_is_empty(areas[INCOMING])) {
        compose_side(canvas, mix, rect_is_empty(areas[OUTGOING]) ? INCOMING : OUTGOING, corner,
                     blocks);
        return;
    }
    struct tile_pixels result;
    for (enum side side = OUTGOING; side <= INCOMING; side++)
        if (!rect_is_empty(areas[side]))
            compose_area(canvas, mix, side, areas[side], corner, &result);
    canvas->kernels->copy(&canvas->pixels, &result, blocks);
}

void mixer_compose(struct canvas *canvas, const struct scene_mix *mix, struct point corner,
                   block_set blocks)
{
    if (!mix->outgoing)
        compose_side(canvas, mix, INCOMING, corner, blocks);
    else if (mix->layout.opacity != 0xff)
        compose_fade(canvas, mix, corner, blocks);
    else
        compose_split(canvas, mix, corner, blocks);
}
