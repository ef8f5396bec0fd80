#include "render/turned_list.h"

#include "render/rotation.h"

bool list_can_be_turned(const struct draw_list *list)
{
    for (size_t i = 0; i < list->batches.count; i++) {
        const struct draw_batch *batch = &list->batches.items[i];
        if (batch->count > 0 &&
            (batch->transformed || batch->mask || draw_batch_has_video(list, batch)))
            return false;
    }
    return list->items.count <= MAX_TURNED_ITEMS;
}

/* No picture is large enough to reach the scene from either limit. */
static int16_t clamp_position(int position)
{
    return min_int(max_int(position, INT16_MIN), INT16_MAX);
}

static bool turn_items(struct draw_item *turned, const struct draw_list *list,
                       const struct draw_batch *batch, struct size area, struct turned_cache *cache)
{
    const int degrees = cache->degrees;
    const struct draw_item *item = list->items.items + batch->first, *end = item + batch->count;
    while (item < end) {
        const uint32_t index = item->picture;
        const struct rect box = batch->pictures[index]->box;
        const int copy = turned_cache_get(cache, batch->pictures[index]);
        if (!copy)
            return false;
        do {
            struct rect place = rect_rotated(rect_moved(box, item->x, item->y), area, degrees);
            *turned++ = (struct draw_item){clamp_position(place.x), clamp_position(place.y), copy,
                                           item->opacity};
        } while (++item < end && item->picture == index);
    }
    return true;
}

bool list_turn(struct draw_list *turned, const struct draw_list *list, struct size area,
               struct turned_cache *cache)
{
    draw_list_clear(turned);
    turned->background = list->background;
    /* Follow the list's capacity, so that the copy allocates only when the list has. */
    if (!array_reserve(&turned->batches, list->batches.capacity) ||
        !array_reserve(&turned->items, min64(list->items.capacity, MAX_TURNED_ITEMS + 1)))
        return false;
    for (size_t i = 0; i < list->batches.count; i++) {
        const struct draw_batch *batch = &list->batches.items[i];
        struct draw_batch copy = {
            .id = batch->id,
            .pictures = cache->copies,
            .picture_count = COUNT_OF(cache->copies),
            .clip = rect_rotated(batch->clip, area, cache->degrees),
            .tint = batch->tint,
            .still = batch->still,
            .blend = batch->blend,
        };
        struct draw_item *items = draw_list_begin_batch(turned, copy, batch->count);
        if (!items || !turn_items(items, list, batch, area, cache))
            return false;
        draw_list_end_batch(turned, batch->count);
    }
    return true;
}
