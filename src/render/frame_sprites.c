#include "render/frame_sprites.h"

/* A taller keyed picture is painted faster as a blit, which copies the opaque parts. */
#define MAX_KEYED_HEIGHT (2 * TILE_HEIGHT)

static bool is_sprite(const struct draw_item *item, const struct picture *picture)
{
    bool is_small_keyed = picture->kind == PICTURE_KEYED && picture->box.height <= MAX_KEYED_HEIGHT;
    return (is_small_keyed || picture->kind == PICTURE_TRANSLUCENT) && item->opacity == 0xff;
}

/* Sums over a frame's items, all in pixels. */
struct estimate {
    int64_t touched; /* the area of the tiles that each sprite touches */
    int64_t cost;    /* of the sprites that can hide others, as for MAX_SPARSE_COST */
    int64_t others;  /* the area of the items that are not sprites */
};

static uint32_t max_sprites(struct estimate sums, int64_t scene_area)
{
    if (sums.touched == 0 || 2 * sums.others > scene_area)
        return 0;
    int64_t cost_in_tile = sums.cost / (sums.touched / TILE_WIDTH / TILE_HEIGHT) + 1;
    int64_t limit = min64(MAX_SPARSE_COST / cost_in_tile, MAX_SPARSE_BLITS);
    return sums.touched < limit * scene_area ? limit : 0;
}

void frame_find_sprites(struct frame *frame)
{
    struct estimate sums = {0};
    for (size_t i = 0; i < frame->batches.count; i++) {
        struct placed_batch *batch = &frame->batches.items[i];
        uint32_t first = max64(batch->first, frame->grid.item_count);
        int64_t count = batch->end - first;
        if (count == 0)
            continue;
        const struct draw_item *item = &batch->items[first - batch->first];
        const struct picture *picture = batch->pictures[item->picture];
        struct size size = rect_size(picture->box);
        int64_t area = count * size.width * size.height;
        if (!is_sprite(item, picture) || !frame_shows_unchanged(frame, batch)) {
            sums.others += area;
            continue;
        }
        batch->sprite_kind = picture->kind;
        sums.touched += count * (size.width + TILE_WIDTH) * (size.height + TILE_HEIGHT);
        if (picture->has_opaque)
            sums.cost += picture->kind == PICTURE_KEYED ? area : area * BLEND_COST;
    }
    frame->max_sprites = max_sprites(sums, (int64_t)frame->scene.width * frame->scene.height);
}
