#include "render/backdrop.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

/* A backdrop is used only if its items cover at least 1/4 of the scene. */
#define MIN_COVERAGE_DIVISOR 4

static const struct draw_list no_overlay;

/* The number of the outermost mask around a batch, or 0. */
static uint32_t outermost_mask(const struct draw_list *list, size_t batch)
{
    uint32_t mask = list->batches.items[batch].mask;
    while (mask && list->masks.items[mask - 1].parent)
        mask = list->masks.items[mask - 1].parent;
    return mask;
}

/* A mask's run is mixed as one picture, so the prefix takes all of it or none. */
static struct draw_list still_prefix(const struct draw_list *scene)
{
    struct draw_list still = *scene;
    still.batches.count = 0;
    while (still.batches.count < scene->batches.count &&
           scene->batches.items[still.batches.count].still)
        still.batches.count++;
    uint32_t next_mask =
        still.batches.count < scene->batches.count ? outermost_mask(scene, still.batches.count) : 0;
    while (next_mask && still.batches.count > 0 &&
           outermost_mask(scene, still.batches.count - 1) == next_mask)
        still.batches.count--;
    return still;
}

static uint64_t hash_transforms(uint64_t hash, const struct draw_list *list,
                                const struct draw_batch *batch)
{
    hash = hash_add(hash, batch->filter << 1 | batch->joined);
    for (size_t i = 0; i < batch->count; i++)
        hash = hash_transform(hash, &list->transforms.items[batch->first_transform + i]);
    return hash;
}

/* Hashes everything that affects the list's pixels or its damage, in one multiplication an item. */
static uint64_t hash_list(const struct draw_list *list)
{
    uint64_t hash = hash_add(list->batches.count, list->background);
    for (size_t b = 0; b < list->batches.count; b++) {
        const struct draw_batch *batch = &list->batches.items[b];
        hash = hash_add(hash_add(hash, batch->id), hash_rect(batch->clip));
        hash = hash_add(hash_add(hash, (uint64_t)batch->blend << 32 | batch->tint), batch->count);
        for (uint32_t mask = batch->mask; mask; mask = list->masks.items[mask - 1].parent)
            hash = hash_add(hash, hash_mask(list, mask));
        if (batch->transformed)
            hash = hash_transforms(hash, list, batch);
        for (size_t i = batch->first; i < batch->first + batch->count; i++) {
            const struct draw_item *item = &list->items.items[i];
            uint64_t bits;
            _Static_assert(sizeof bits == sizeof *item, "an item is one word");
            memcpy(&bits, item, sizeof bits);
            hash = hash_add(hash, bits) + batch->pictures[item->picture]->hash;
        }
    }
    return hash;
}

/* The part of `clip` that the list's item with this index may draw in. */
static struct rect item_rect(const struct draw_list *list, const struct draw_batch *batch,
                             size_t index, struct rect clip)
{
    struct draw_item item = list->items.items[index];
    const struct picture *picture = batch->pictures[item.picture];
    struct rect box = picture->box;
    if (!batch->transformed)
        return rect_intersect((struct rect){box.x + item.x, box.y + item.y, box.width, box.height},
                              clip);
    struct mapping mapping;
    mapping_init(&mapping, picture,
                 &list->transforms.items[batch->first_transform + index - batch->first],
                 &(struct mapping_batch){.clip = clip, .filter = batch->filter});
    struct box bounds = mapping.bounds;
    return (struct rect){bounds.left, bounds.top, bounds.right - bounds.left,
                         bounds.bottom - bounds.top};
}

/*
 * Whether the items cover enough of the scene. A first item that needs no blending is not counted,
 * because drawing it is as fast as copying the backdrop.
 */
static bool is_worthwhile(const struct draw_list *list, const struct frame *frame)
{
    struct rect shown = rect_moved(frame->scene, -frame->origin.x, -frame->origin.y);
    int64_t pixels = 0;
    bool first = true;
    for (size_t b = 0; b < list->batches.count; b++) {
        const struct draw_batch *batch = &list->batches.items[b];
        for (size_t i = batch->first; i < batch->first + batch->count; i++, first = false) {
            struct draw_item item = list->items.items[i];
            const struct picture *picture = batch->pictures[item.picture];
            struct rect box = item_rect(list, batch, i, rect_intersect(batch->clip, shown));
            bool plain = !picture->has_translucent && item.opacity == 0xff &&
                         (batch->tint | COLOR_BLACK) == COLOR_WHITE &&
                         batch->blend == BLEND_NORMAL && !batch->mask && !batch->transformed;
            if (item.opacity != 0 && !(first && plain))
                pixels += (int64_t)box.width * box.height;
        }
    }
    return pixels * MIN_COVERAGE_DIVISOR >= (int64_t)shown.width * shown.height;
}

static bool reserve(struct backdrop *backdrop, const struct composition *front)
{
    const struct frame *frame = &front->frame;
    if (backdrop->tiles)
        return true;
    backdrop->composition.frame.origin = frame->origin;
    struct rect tiles = frame_scene_tiles(frame);
    backdrop->tiles = aligned_alloc(_Alignof(struct tile_pixels),
                                    sizeof(struct tile_pixels) * tiles.width * tiles.height);
    return backdrop->tiles && block_map_init(&backdrop->due, frame->output) &&
           composition_init(&backdrop->composition, front->pool, frame->output, frame->scene);
}

/* Returns false if memory ran out. */
static bool load_batches(struct backdrop *backdrop, const struct draw_list *still,
                         const struct composition *front, struct backdrop_records *records)
{
    struct composition *own = &backdrop->composition;
    const struct frame_record *in_use = backdrop->batch_count ? &own->tracker.now : NULL;
    *records = (struct backdrop_records){in_use, in_use};
    uint64_t hash = hash_list(still);
    if (hash == backdrop->hash) /* The items are the same, but the list may have moved. */
        return !in_use || frame_load(&own->frame, still, &no_overlay);

    backdrop->hash = hash;
    if (backdrop->out_of_memory || !is_worthwhile(still, &front->frame)) {
        backdrop->batch_count = 0;
        records->now = NULL;
        return true;
    }
    backdrop->batch_count = still->batches.count;
    *records = (struct backdrop_records){in_use ? &own->tracker.before : NULL, &own->tracker.now};
    return reserve(backdrop, front) &&
           composition_update(own, still, &no_overlay, (struct backdrop_records){0});
}

bool backdrop_update(struct backdrop *backdrop, struct composition *front,
                     const struct draw_list *scene, const struct draw_list *overlay)
{
    struct draw_list still = still_prefix(scene), rest = *scene;
    struct backdrop_records records;
    if (!load_batches(backdrop, &still, front, &records)) {
        backdrop_finish(backdrop);
        *backdrop = (struct backdrop){.out_of_memory = true};
        records = (struct backdrop_records){0};
        composition_invalidate(front);
    }
    front->frame.backdrop = NULL;
    if (backdrop->batch_count > 0) {
        front->frame.backdrop = backdrop->tiles;
        rest.batches.items += backdrop->batch_count;
        rest.batches.count -= backdrop->batch_count;
    }
    return composition_update(front, &rest, overlay, records);
}

size_t backdrop_draw(struct backdrop *backdrop, struct rasterizer *rasterizer,
                     const struct block_map *needed)
{
    if (!block_map_move_tiles(&backdrop->due, &backdrop->composition.changed, needed))
        return 0;
    return rasterizer_draw(rasterizer, (struct render_pass){&backdrop->composition, &backdrop->due,
                                                            .tiles = backdrop->tiles});
}

void backdrop_finish(struct backdrop *backdrop)
{
    composition_finish(&backdrop->composition);
    block_map_finish(&backdrop->due);
    free(backdrop->tiles);
}
