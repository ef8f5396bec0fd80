/*
 * Finds the pixels that may differ between two frames. Batches are paired by their key, and items
 * by their index in the batch. Pairing keeps the drawing order, so a pixel is unchanged if every
 * item that touches it has an equal partner.
 */
#pragma once

#include "render/block_map.h"
#include "render/frame.h"

struct batch_record {
    uint64_t key;
    uint32_t first, count; /* in the frame record's footprints */
};

/* What is remembered of a frame. It holds no pointer into the frame or its draw lists. */
struct frame_record {
    ARRAY(struct footprint) footprints;
    ARRAY(struct batch_record) batches;
};

/* All zeros is the state before the first frame. */
struct damage_tracker {
    struct frame_record before, now;
    /* In `now`, up to 1 << group_shift neighbouring items of a batch share one footprint. */
    int group_shift;
};

/*
 * Moves `now` to `before`, and prepares `now` for this frame. Every item must then be passed to
 * damage_tracker_put(). Returns false, and changes nothing, if memory ran out.
 */
bool damage_tracker_begin(struct damage_tracker *tracker, const struct frame *frame);

/* A run of items ends at each multiple of this item number, and at the end of its batch. */
#define TRACKER_RUN_ITEMS 256

/* Records the run that starts at item number `first`. Threads may record different runs at once. */
void damage_tracker_put(const struct damage_tracker *tracker, const struct frame *frame,
                        size_t batch, uint32_t first, const struct footprint *footprints,
                        uint32_t count);

void damage_tracker_finish(struct damage_tracker *tracker);

/*
 * All batches of one frame: those in its backdrop, and then the rest. Comparing both parts as one
 * sequence means that a batch which only enters or leaves the backdrop causes no damage.
 */
struct frame_records {
    const struct frame_record *backdrop; /* NULL if the frame has none */
    const struct frame_record *front;
};

/* Adds to `changed` every block in which the items of the two frames may give different pixels. */
void damage_between(struct frame_records before, struct frame_records now,
                    struct block_map *changed);
