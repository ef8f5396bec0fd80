#include "render/frame_sprites.h"

/* A taller keyed picture is painted faster as a blit, which copies the opaque parts. */
#define MAX_KEYED_HEIGHT (2 * TILE_HEIGHT)

/* A batch is judged by four runs of neighbouring items, since pictures often take turns. */
#define RUN_SAMPLES 4
#define MAX_SAMPLES (4 * RUN_SAMPLES)

/* Sums over some items, all in pixels. */
struct estimate {
    int64_t touched; /* the area of the tiles that each touches */
    int64_t cost;    /* of those that can hide others, as for MAX_SPARSE_COST */
};

static enum sprite_mode mode_of(const struct draw_item *item, const struct picture *picture)
{
    if (item->opacity != 0xff || picture->kind == PICTURE_SOLID)
        return SPRITES_NONE;
    if (picture->kind == PICTURE_TRANSLUCENT)
        return SPRITES_BLENDED;
    return picture->box.height <= MAX_KEYED_HEIGHT ? SPRITES_KEYED : SPRITES_NONE;
}

static void add_items(struct estimate *sums, const struct picture *picture, int64_t count)
{
    struct size size = rect_size(picture->box);
    sums->touched += count * (size.width + TILE_WIDTH) * (size.height + TILE_HEIGHT);
    if (picture->has_opaque)
        sums->cost +=
            count * size.width * size.height * (picture->has_translucent ? BLEND_COST : 1);
}

/*
 * Adds the batch's items from index `first` on to `sums`, and returns the mode that at least three
 * in four have.
 */
static enum sprite_mode sample(const struct placed_batch *batch, uint32_t first,
                               struct estimate *sums)
{
    uint32_t count = batch->end - batch->first - first, samples = min_int(count, MAX_SAMPLES);
    uint32_t step = count / samples, votes[SPRITES_BLENDED + 1] = {0};
    for (uint32_t i = 0; i < samples; i++) {
        uint32_t index = first + (i - i % RUN_SAMPLES) * step + i % RUN_SAMPLES;
        const struct picture *picture = batch->pictures[batch->items[index].picture];
        votes[mode_of(&batch->items[index], picture)]++;
        add_items(sums, picture, step);
    }
    return 4 * votes[SPRITES_KEYED] >= 3 * samples     ? SPRITES_KEYED
           : 4 * votes[SPRITES_BLENDED] >= 3 * samples ? SPRITES_BLENDED
                                                       : SPRITES_NONE;
}

static uint32_t max_sprites(struct estimate sprites, struct estimate others, int64_t scene_area)
{
    if (sprites.touched == 0 || others.touched > scene_area)
        return 0;
    int64_t cost_in_tile = sprites.cost / (sprites.touched / TILE_WIDTH / TILE_HEIGHT) + 1;
    int64_t limit = min64(MAX_SPARSE_COST / cost_in_tile, MAX_SPARSE_BLITS);
    return sprites.touched < limit * scene_area ? limit : 0;
}

void frame_find_sprites(struct frame *frame)
{
    struct estimate sprites = {0}, others = {0};
    for (size_t i = 0; i < frame->batches.count; i++) {
        struct placed_batch *batch = &frame->batches.items[i];
        uint32_t first = max64(batch->first, frame->grid.item_count);
        if (first == batch->end)
            continue;
        struct estimate own = {0};
        enum sprite_mode mode = sample(batch, first - batch->first, &own);
        batch->sprite_mode = frame_shows_unchanged(frame, batch) ? mode : SPRITES_NONE;
        struct estimate *sums = batch->sprite_mode == SPRITES_NONE ? &others : &sprites;
        sums->touched += own.touched;
        sums->cost += own.cost;
    }
    frame->max_sprites =
        max_sprites(sprites, others, (int64_t)frame->scene.width * frame->scene.height);
}
