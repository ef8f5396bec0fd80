#include "render/history.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

/* Beyond this many items they are remembered in groups, which bounds the memory. */
#define MOST_GROUPS 65536

/* Once changes have painted the output this many times over, the rest count as one box. */
#define MOST_OVERPAINT 2

static bool record_reserve(struct record *record, const struct frame *frame)
{
    size_t groups = max64(MOST_GROUPS, frame->item_count / HISTORY_STEP) + frame->layers.capacity;
    return array_reserve(&record->footprints, min64(frame->item_count, groups)) &&
           array_reserve(&record->layer_ends, frame->layers.capacity);
}

bool history_begin(struct history *history, const struct frame *frame)
{
    /* Both grow now, or the next frame would allocate although it is no larger. */
    if (!record_reserve(&history->before, frame) || !record_reserve(&history->now, frame))
        return false;

    struct record spare = history->before;
    history->before = history->now;
    history->now = spare;
    history->now.footprints.count = 0;
    history->now.layer_ends.count = 0;

    history->group_items = 1;
    while (frame->item_count / history->group_items > MOST_GROUPS &&
           history->group_items < HISTORY_STEP)
        history->group_items *= 2;
    return true;
}

static uint64_t box_bits(struct box box)
{
    uint64_t bits;
    memcpy(&bits, &box, sizeof bits);
    return bits;
}

static struct footprint merge(const struct footprint *footprints, uint32_t count)
{
    struct footprint group = {NO_BOX, count};
    for (uint32_t i = 0; i < count; i++) {
        group.box = box_union(group.box, footprints[i].box);
        group.hash =
            hash_add(group.hash, hash_add(0, box_bits(footprints[i].box))) + footprints[i].hash;
    }
    return group;
}

void history_add(struct history *history, const struct footprint *footprints, uint32_t count)
{
    struct footprint *kept = history->now.footprints.items + history->now.footprints.count;
    uint32_t step = history->group_items;
    history->now.footprints.count += (count + step - 1) / step;
    if (step == 1) {
        memcpy(kept, footprints, count * sizeof *kept);
        return;
    }
    for (uint32_t i = 0; i < count; i += step)
        *kept++ = merge(footprints + i, min_int(step, count - i));
}

void history_end_layer(struct history *history)
{
    history->now.layer_ends.items[history->now.layer_ends.count++] = history->now.footprints.count;
}

struct marker {
    struct block_map *map;
    int64_t pixels_left;
    struct box rest, output;
};

static int box_area(struct box box)
{
    return box_is_empty(box) ? 0 : (box.right - box.left) * (box.bottom - box.top);
}

static void mark(struct marker *marker, struct box before, struct box now)
{
    struct box both = box_union(before, now);
    if (marker->pixels_left < 0) {
        marker->rest = box_union(marker->rest, both);
        return;
    }
    int apart = box_area(before) + box_area(now), together = box_area(both);
    marker->pixels_left -= min_int(apart, together);
    if (together <= apart) {
        block_map_add_box(marker->map, both);
    } else {
        block_map_add_box(marker->map, before);
        block_map_add_box(marker->map, now);
    }
}

struct run {
    const struct footprint *footprints;
    size_t count;
};

static struct run layer_run(const struct record *record, size_t layer)
{
    if (layer >= record->layer_ends.count)
        return (struct run){0};
    uint32_t first = layer > 0 ? record->layer_ends.items[layer - 1] : 0;
    return (struct run){record->footprints.items + first, record->layer_ends.items[layer] - first};
}

static void compare_runs(struct marker *marker, struct run before, struct run now)
{
    const struct footprint nothing = {NO_BOX, 0};
    for (size_t i = 0; i < before.count || i < now.count; i++) {
        const struct footprint *old = i < before.count ? &before.footprints[i] : &nothing;
        const struct footprint *new = i < now.count ? &now.footprints[i] : &nothing;
        if (box_bits(old->box) != box_bits(new->box) || old->hash != new->hash)
            mark(marker, old->box, new->box);
        if (marker->pixels_left < 0 && box_bits(marker->rest) == box_bits(marker->output))
            return;
    }
}

void history_compare(const struct history *history, struct block_map *changed)
{
    int64_t output_pixels = (int64_t)changed->output.width * changed->output.height;
    struct marker marker = {changed, MOST_OVERPAINT * output_pixels, NO_BOX,
                            box_of_rect(rect_of_size(changed->output))};
    size_t layers = max64(history->before.layer_ends.count, history->now.layer_ends.count);
    for (size_t layer = 0; layer < layers; layer++)
        compare_runs(&marker, layer_run(&history->before, layer), layer_run(&history->now, layer));
    block_map_add_box(changed, marker.rest);
}

static void record_finish(struct record *record)
{
    free(record->footprints.items);
    free(record->layer_ends.items);
}

void history_finish(struct history *history)
{
    record_finish(&history->before);
    record_finish(&history->now);
}
