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
    int shift = 0;
    while (frame->item_count >> shift > MOST_GROUPS && 1 << shift < HISTORY_STEP)
        shift++;
    history->group_shift = shift;

    uint32_t groups = 0;
    for (size_t i = 0; i < frame->layers.count; i++) {
        const struct layer *layer = &frame->layers.items[i];
        groups += ((layer->end - 1) >> shift) - (layer->first >> shift) + 1;
        history->now.layer_ends.items[i] = groups;
    }
    history->now.layer_ends.count = frame->layers.count;
    return true;
}

static void merge(struct footprint *restrict group, const struct footprint *footprints,
                  uint32_t count)
{
    int16_t least[4], most[4];
    memcpy(least, &NO_BOX, sizeof least);
    memcpy(most, &NO_BOX, sizeof most);
    uint64_t hash = count;
    for (uint32_t i = 0; i < count; i++) {
        /* All four edges alike, so that this is two vector instructions. */
        int16_t edges[4];
        memcpy(edges, &footprints[i].box, sizeof edges);
        for (int side = 0; side < 4; side++) {
            least[side] = edges[side] < least[side] ? edges[side] : least[side];
            most[side] = edges[side] > most[side] ? edges[side] : most[side];
        }
        hash = hash_add(hash, hash_add(0, box_bits(footprints[i].box))) + footprints[i].hash;
    }
    *group = (struct footprint){{least[0], least[1], most[2], most[3]}, hash};
}

static uint32_t layer_start(const struct record *record, size_t layer)
{
    return layer > 0 ? record->layer_ends.items[layer - 1] : 0;
}

void history_put(const struct history *history, const struct frame *frame, size_t layer,
                 uint32_t first, const struct footprint *footprints, uint32_t count)
{
    int shift = history->group_shift;
    struct footprint *kept = history->now.footprints.items + layer_start(&history->now, layer) +
                             ((first >> shift) - (frame->layers.items[layer].first >> shift));
    if (shift == 0) {
        memcpy(kept, footprints, count * sizeof *kept);
        return;
    }
    uint32_t group = 1u << shift;
    for (uint32_t i = 0, end = group - first % group; i < count; i = end, end += group)
        merge(kept++, footprints + i, min_int(end, count) - i);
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
    uint32_t first = layer_start(record, layer);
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
