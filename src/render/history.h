/*
 * Finds what changed between two frames. Items are paired by their layer and their place in it.
 * That keeps their order, so a pixel that only equal pairs touch is the same in both frames.
 */
#pragma once

#include "render/block_map.h"
#include "render/frame.h"

/* What is kept of a frame. It points to nothing of the frame's own. */
struct record {
    ARRAY(struct footprint) footprints;
    ARRAY(uint32_t) layer_ends; /* in the footprints */
};

/* All zeros is the history before the first frame. */
struct history {
    struct record before, now;
    uint32_t group_items; /* how many neighbouring items share a footprint in `now` */
};

/* Starts a new frame, all of which must then be added. If memory ran out, false and no change. */
bool history_begin(struct history *history, const struct frame *frame);

/* A layer's items are added this many at a time, and then the rest. */
#define HISTORY_STEP 256

void history_add(struct history *history, const struct footprint *footprints, uint32_t count);
void history_end_layer(struct history *history);

/* Adds to `changed` wherever the items of the last two frames may give different pixels. */
void history_compare(const struct history *history, struct block_map *changed);

void history_finish(struct history *history);
