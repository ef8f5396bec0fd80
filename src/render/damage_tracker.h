/*
 * Finds what changed between two frames. Items are paired by their layer and their place in it.
 * That keeps their order, so a pixel that only equal pairs touch is the same in both frames.
 */
#pragma once

#include "render/block_map.h"
#include "render/frame.h"

/* What is kept of a frame. It points to nothing of the frame's own. */
struct frame_record {
    ARRAY(struct footprint) footprints;
    ARRAY(uint32_t) batch_ends; /* in the footprints */
};

/* All zeros is the history before the first frame. */
struct damage_tracker {
    struct frame_record before, now;
    int group_shift; /* items of a layer share a footprint in `now` if their numbers differ only
                        below this bit */
};

/* Starts a new frame, all of which must then be put in. If memory ran out, false and no change. */
bool damage_tracker_begin(struct damage_tracker *tracker, const struct frame *frame);

/* Items are put in by runs, which end at each multiple of this and at each layer's end. */
#define TRACKER_RUN_ITEMS 256

/* Takes one run, from the item with this number. Several may be put in at the same time. */
void damage_tracker_put(const struct damage_tracker *tracker, const struct frame *frame,
                        size_t batch, uint32_t first, const struct footprint *footprints,
                        uint32_t count);

/* Adds to `changed` wherever the items of the last two frames may give different pixels. */
void damage_tracker_compare(const struct damage_tracker *tracker, struct block_map *changed);

void damage_tracker_finish(struct damage_tracker *tracker);
