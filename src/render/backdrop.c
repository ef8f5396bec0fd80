#include "render/backdrop.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

/* A backdrop pays once the items that it spares cover this part of the scene. */
#define MIN_COVERAGE_DIVISOR 4

static struct draw_list still_prefix(const struct draw_list *scene)
{
    struct draw_list still = *scene;
    still.batches.count = 0;
    while (still.batches.count < scene->batches.count &&
           scene->batches.items[still.batches.count].still)
        still.batches.count++;
    return still;
}

/* Of all that decides the list's pixels. It costs a multiplication for each item. */
static uint64_t hash_list(const struct draw_list *list)
{
    uint64_t hash = hash_add(list->batches.count, list->background);
    for (size_t b = 0; b < list->batches.count; b++) {
        const struct draw_batch *batch = &list->batches.items[b];
        hash =
            hash_add(hash_add(hash_add(hash, hash_rect(batch->clip)), batch->tint), batch->count);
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

/* A first picture that needs no blending is as quick to draw as the backdrop itself. */
static bool is_worthwhile(const struct draw_list *list, const struct frame *frame)
{
    struct rect shown = frame_scene_part(frame);
    shown.x -= frame->scene.x;
    shown.y -= frame->scene.y;
    int64_t pixels = 0;
    bool first = true;
    for (size_t b = 0; b < list->batches.count; b++) {
        const struct draw_batch *batch = &list->batches.items[b];
        for (size_t i = batch->first; i < batch->first + batch->count; i++, first = false) {
            struct draw_item item = list->items.items[i];
            const struct picture *picture = batch->pictures[item.picture];
            struct rect box = picture->box;
            box.x += item.x;
            box.y += item.y;
            box = rect_intersect(rect_intersect(box, batch->clip), shown);
            bool plain = !picture->has_translucent && item.opacity == 0xff &&
                         (batch->tint | COLOR_BLACK) == COLOR_WHITE;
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
    struct rect tiles = frame_scene_tiles(frame);
    backdrop->tiles = aligned_alloc(_Alignof(struct tile_pixels),
                                    sizeof(struct tile_pixels) * tiles.width * tiles.height);
    return backdrop->tiles &&
           composition_init(&backdrop->composition, front->pool, frame->output, frame->scene);
}

static void load_batches(struct backdrop *backdrop, const struct draw_list *still,
                         struct composition *front)
{
    backdrop->batch_count = 0;
    if (backdrop->out_of_memory || !is_worthwhile(still, &front->frame))
        return;
    if (!reserve(backdrop, front) ||
        !composition_update(&backdrop->composition, still, &(struct draw_list){0})) {
        backdrop_finish(backdrop);
        *backdrop = (struct backdrop){.out_of_memory = true};
        return;
    }
    backdrop->batch_count = still->batches.count;
    block_map_add_map(&front->changed, &backdrop->composition.changed);
}

struct draw_list backdrop_update(struct backdrop *backdrop, const struct draw_list *scene,
                                 struct composition *front)
{
    struct draw_list still = still_prefix(scene), rest = *scene;
    uint64_t hash = hash_list(&still);
    if (hash != backdrop->hash)
        load_batches(backdrop, &still, front);
    backdrop->hash = hash;

    const struct tile_pixels *tiles = backdrop->batch_count ? backdrop->tiles : NULL;
    if (tiles != front->frame.backdrop)
        block_map_add_box(&front->changed, box_of_rect(frame_scene_part(&front->frame)));
    front->frame.backdrop = tiles;
    if (tiles) {
        rest.batches.items += backdrop->batch_count;
        rest.batches.count -= backdrop->batch_count;
    }
    return rest;
}

void backdrop_finish(struct backdrop *backdrop)
{
    composition_finish(&backdrop->composition);
    free(backdrop->tiles);
}
