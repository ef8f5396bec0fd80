#include "render/damage_tracker.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

/* Beyond this many items they are remembered in groups, which bounds the memory. */
#define MAX_GROUPS 65536

/* Once changes have painted the output this many times over, the rest count as one box. */
#define MAX_OVERDRAW 2

static bool record_reserve(struct frame_record *record, const struct frame *frame)
{
    size_t groups =
        max64(MAX_GROUPS, frame->item_count / TRACKER_RUN_ITEMS) + frame->batches.capacity;
    return array_reserve(&record->footprints, min64(frame->item_count, groups)) &&
           array_reserve(&record->batch_ends, frame->batches.capacity);
}

bool damage_tracker_begin(struct damage_tracker *tracker, const struct frame *frame)
{
    /* Both grow now, or the next frame would allocate although it is no larger. */
    if (!record_reserve(&tracker->before, frame) || !record_reserve(&tracker->now, frame))
        return false;

    struct frame_record spare = tracker->before;
    tracker->before = tracker->now;
    tracker->now = spare;
    int shift = 0;
    while (frame->item_count >> shift > MAX_GROUPS && 1 << shift < TRACKER_RUN_ITEMS)
        shift++;
    tracker->group_shift = shift;

    uint32_t groups = 0;
    for (size_t i = 0; i < frame->batches.count; i++) {
        const struct placed_batch *batch = &frame->batches.items[i];
        groups += ((batch->end - 1) >> shift) - (batch->first >> shift) + 1;
        tracker->now.batch_ends.items[i] = groups;
    }
    tracker->now.batch_ends.count = frame->batches.count;
    return true;
}

static void merge(struct footprint *restrict group, const struct footprint *footprints,
                  uint32_t count)
{
    int16_t low[4], high[4];
    memcpy(low, &NO_BOX, sizeof low);
    memcpy(high, &NO_BOX, sizeof high);
    uint64_t hash = count;
    for (uint32_t i = 0; i < count; i++) {
        /* All four edges alike, so that this is two vector instructions. */
        int16_t edges[4];
        memcpy(edges, &footprints[i].box, sizeof edges);
        for (int side = 0; side < 4; side++) {
            low[side] = edges[side] < low[side] ? edges[side] : low[side];
            high[side] = edges[side] > high[side] ? edges[side] : high[side];
        }
        hash = hash_add(hash, hash_add(0, box_bits(footprints[i].box))) + footprints[i].hash;
    }
    *group = (struct footprint){{low[0], low[1], high[2], high[3]}, hash};
}

static uint32_t batch_start(const struct frame_record *record, size_t batch)
{
    return batch > 0 ? record->batch_ends.items[batch - 1] : 0;
}

void damage_tracker_put(const struct damage_tracker *tracker, const struct frame *frame,
                        size_t batch, uint32_t first, const struct footprint *footprints,
                        uint32_t count)
{
    int shift = tracker->group_shift;
    struct footprint *saved = tracker->now.footprints.items + batch_start(&tracker->now, batch) +
                              ((first >> shift) - (frame->batches.items[batch].first >> shift));
    if (shift == 0) {
        memcpy(saved, footprints, count * sizeof *saved);
        return;
    }
    uint32_t group = 1u << shift;
    for (uint32_t i = 0, end = group - first % group; i < count; i = end, end += group)
        merge(saved++, footprints + i, min_int(end, count) - i);
}

struct damage_sink {
    struct block_map *map;
    int64_t pixels_left;
    struct box rest, output;
};

static int box_area(struct box box)
{
    return box_is_empty(box) ? 0 : (box.right - box.left) * (box.bottom - box.top);
}

static void mark(struct damage_sink *sink, struct box before, struct box now)
{
    struct box both = box_union(before, now);
    if (sink->pixels_left < 0) {
        sink->rest = box_union(sink->rest, both);
        return;
    }
    int apart = box_area(before) + box_area(now), together = box_area(both);
    sink->pixels_left -= min_int(apart, together);
    if (together <= apart) {
        block_map_add_box(sink->map, both);
    } else {
        block_map_add_box(sink->map, before);
        block_map_add_box(sink->map, now);
    }
}

struct footprint_span {
    const struct footprint *footprints;
    size_t count;
};

static struct footprint_span batch_span(const struct frame_record *record, size_t batch)
{
    if (batch >= record->batch_ends.count)
        return (struct footprint_span){0};
    uint32_t first = batch_start(record, batch);
    return (struct footprint_span){record->footprints.items + first,
                                   record->batch_ends.items[batch] - first};
}

static void compare_spans(struct damage_sink *sink, struct footprint_span before,
                          struct footprint_span now)
{
    const struct footprint nothing = {NO_BOX, 0};
    for (size_t i = 0; i < before.count || i < now.count; i++) {
        const struct footprint *old = i < before.count ? &before.footprints[i] : &nothing;
        const struct footprint *new = i < now.count ? &now.footprints[i] : &nothing;
        if (box_bits(old->box) != box_bits(new->box) || old->hash != new->hash)
            mark(sink, old->box, new->box);
        if (sink->pixels_left < 0 && box_bits(sink->rest) == box_bits(sink->output))
            return;
    }
}

void damage_tracker_compare(const struct damage_tracker *tracker, struct block_map *changed)
{
    int64_t output_pixels = (int64_t)changed->output.width * changed->output.height;
    struct damage_sink sink = {changed, MAX_OVERDRAW * output_pixels, NO_BOX,
                               box_of_rect(rect_of_size(changed->output))};
    size_t batches = max64(tracker->before.batch_ends.count, tracker->now.batch_ends.count);
    for (size_t batch = 0; batch < batches; batch++)
        compare_spans(&sink, batch_span(&tracker->before, batch), batch_span(&tracker->now, batch));
    block_map_add_box(changed, sink.rest);
}

static void record_finish(struct frame_record *record)
{
    free(record->footprints.items);
    free(record->batch_ends.items);
}

void damage_tracker_finish(struct damage_tracker *tracker)
{
    record_finish(&tracker->before);
    record_finish(&tracker->now);
}
