#include "render/damage_tracker.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

/* With more items than this, neighbouring items share a footprint, which bounds the memory. */
#define MAX_GROUPS 65536

/* Once the damage adds up to twice the output's area, further damage is merged into one box. */
#define MAX_OVERDRAW 2

static bool record_reserve(struct frame_record *record, const struct frame *frame)
{
    size_t groups =
        max64(MAX_GROUPS, frame->item_count / TRACKER_RUN_ITEMS) + frame->batches.capacity;
    return array_reserve(&record->footprints, min64(frame->item_count, groups)) &&
           array_reserve(&record->batches, frame->batches.capacity);
}

bool damage_tracker_begin(struct damage_tracker *tracker, const struct frame *frame)
{
    /* Grow both records now, so that a next frame of the same size does not allocate. */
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
        uint32_t count = ((batch->end - 1) >> shift) - (batch->first >> shift) + 1;
        tracker->now.batches.items[i] = (struct batch_record){batch->key, groups, count};
        groups += count;
    }
    tracker->now.batches.count = frame->batches.count;
    return true;
}

static void merge(struct footprint *restrict group, const struct footprint *footprints,
                  uint32_t count)
{
    /* With `right` and `bottom` inverted, a union is four minimums: one vector instruction. */
    const uint64_t invert = box_bits((struct box){0, 0, -1, -1});
    uint64_t bits = box_bits(NO_BOX) ^ invert, hash = count;
    int16_t low[4], edges[4];
    memcpy(low, &bits, sizeof low);
    for (uint32_t i = 0; i < count; i++) {
        bits = box_bits(footprints[i].box) ^ invert;
        memcpy(edges, &bits, sizeof edges);
        for (int side = 0; side < 4; side++)
            low[side] = edges[side] < low[side] ? edges[side] : low[side];
        hash = hash_add(hash, hash_add(0, bits)) + footprints[i].hash;
    }
    memcpy(&bits, low, sizeof bits);
    bits ^= invert;
    memcpy(&group->box, &bits, sizeof bits);
    group->hash = hash;
}

void damage_tracker_put(const struct damage_tracker *tracker, const struct frame *frame,
                        size_t batch, uint32_t first, const struct footprint *footprints,
                        uint32_t count)
{
    int shift = tracker->group_shift;
    struct footprint *saved = tracker->now.footprints.items +
                              tracker->now.batches.items[batch].first +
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
    int pixels_left; /* until the damage is merged into `rest` */
    struct box rest;
};

static int box_area(struct box box)
{
    return max_int(box.right - box.left, 0) * (box.bottom - box.top);
}

/* Whether block_map_add_box() would add every block of the output for this box. */
static bool covers_output(const struct block_map *map, struct box box)
{
    return box.left < LINE_WIDTH && box.top < BLOCK_HEIGHT &&
           box.right > ((map->output.width - 1) & -LINE_WIDTH) &&
           box.bottom > ((map->output.height - 1) & -BLOCK_HEIGHT);
}

/* The footprints of one batch. A count of 0 means that there is no batch. */
struct footprint_span {
    uint64_t key;
    const struct footprint *footprints;
    size_t count;
};

/* Returns the batch at this index, counting through the backdrop and then the front. */
static struct footprint_span batch_span(struct frame_records frame, size_t index)
{
    size_t in_backdrop = frame.backdrop ? frame.backdrop->batches.count : 0;
    const struct frame_record *record = index < in_backdrop ? frame.backdrop : frame.front;
    if (index >= in_backdrop)
        index -= in_backdrop;
    if (index >= record->batches.count)
        return (struct footprint_span){.key = UINT64_MAX};
    struct batch_record batch = record->batches.items[index];
    return (struct footprint_span){batch.key, record->footprints.items + batch.first, batch.count};
}

static const struct footprint *footprint_at(struct footprint_span span, size_t index)
{
    static const struct footprint nothing = {{INT16_MAX, INT16_MAX, 0, 0}, 0};
    return index < span.count ? &span.footprints[index] : &nothing;
}

static bool footprints_differ(const struct footprint *a, const struct footprint *b)
{
    return box_bits(a->box) != box_bits(b->box) || a->hash != b->hash;
}

/*
 * Counts the changed items that lie side by side, with one size, in both frames, as the cells in a
 * row of a map do. The first has changed, and `limit` of them are in both frames.
 */
static size_t row_length(const struct footprint *old, const struct footprint *new, size_t limit)
{
    if (limit < 2 || new[1].box.left != new->box.right)
        return 1;
    int width = new->box.right - new->box.left;
    if (old->box.right - old->box.left != width)
        return 1;
    uint64_t step = box_bits((struct box){width, 0, width, 0});
    size_t i = 1;
    while (i < limit && box_bits(old[i].box) == box_bits(old[i - 1].box) + step &&
           box_bits(new[i].box) == box_bits(new[i - 1].box) + step &&
           footprints_differ(&old[i], &new[i]))
        i++;
    return i;
}

/*
 * Marks a changed item, and its copies on the right that make a row of `count`. Returns about how
 * many pixels those are.
 */
static inline __attribute__((always_inline)) int mark(struct block_map *map, struct box before,
                                                      struct box now, int count)
{
    struct box both = box_union(before, now);
    int apart = box_area(before) + box_area(now), together = box_area(both);
    int further = (count - 1) * (now.right - now.left);
    if (together <= apart) {
        both.right += further;
        block_map_add_box(map, both);
        return count * together;
    }
    before.right += further;
    now.right += further;
    block_map_add_box(map, before);
    block_map_add_box(map, now);
    return count * apart;
}

/* Compares items that are in both frames, until no pixels are left. Returns how many it did. */
static __attribute__((noinline)) size_t compare_pairs(struct damage_sink *sink,
                                                      const struct footprint *old,
                                                      const struct footprint *new, size_t count)
{
    size_t left = count;
    for (size_t length; left > 0 && sink->pixels_left >= 0; left -= length) {
        length = 1;
        if (footprints_differ(old, new)) {
            length = row_length(old, new, left);
            sink->pixels_left -= length == 1 ? mark(sink->map, old->box, new->box, 1)
                                             : mark(sink->map, old->box, new->box, length);
        }
        old += length;
        new += length;
    }
    return count - left;
}

static void compare_spans(struct damage_sink *sink, struct footprint_span before,
                          struct footprint_span now)
{
    size_t count = max64(before.count, now.count);
    size_t i =
        compare_pairs(sink, before.footprints, now.footprints, min64(before.count, now.count));
    for (; i < count && sink->pixels_left >= 0; i++)
        sink->pixels_left -=
            mark(sink->map, footprint_at(before, i)->box, footprint_at(now, i)->box, 1);
    for (; i < count && !covers_output(sink->map, sink->rest); i++) {
        const struct footprint *old = footprint_at(before, i), *new = footprint_at(now, i);
        if (footprints_differ(old, new))
            sink->rest = box_union(sink->rest, box_union(old->box, new->box));
    }
}

/* Walks both frames as in a merge sort. A batch without a partner is compared with nothing. */
void damage_between(struct frame_records before, struct frame_records now,
                    struct block_map *changed)
{
    int output_pixels = changed->output.width * changed->output.height;
    struct damage_sink sink = {changed, MAX_OVERDRAW * output_pixels, NO_BOX};
    if (before.backdrop == now.backdrop)
        before.backdrop = now.backdrop = NULL;
    for (size_t old_index = 0, new_index = 0;;) {
        struct footprint_span old = batch_span(before, old_index), new = batch_span(now, new_index);
        if (old.count == 0 && new.count == 0)
            break;
        if (old.key < new.key)
            new.count = 0;
        else if (new.key < old.key)
            old.count = 0;
        compare_spans(&sink, old, new);
        old_index += old.count > 0;
        new_index += new.count > 0;
    }
    block_map_add_box(changed, sink.rest);
}

static void record_finish(struct frame_record *record)
{
    free(record->footprints.items);
    free(record->batches.items);
}

void damage_tracker_finish(struct damage_tracker *tracker)
{
    record_finish(&tracker->before);
    record_finish(&tracker->now);
}
