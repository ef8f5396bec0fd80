/* One frame as the engine passes it to the renderer: positioned pictures, from back to front. */
#pragma once

#include "base/array.h"
#include "base/picture.h"

#define MAX_BATCH_PICTURES (1 << 24)

/* An item may lie partly or wholly outside its batch's clip. */
struct draw_item {
    int16_t x, y;
    uint32_t picture : 24; /* an index into the batch's pictures */
    uint32_t opacity : 8;
};

/*
 * Consecutive items from one layer. Each premultiplied pixel of an item is multiplied, channel by
 * channel, by premultiply(opacity << 24 | tint), and then blended source-over.
 */
struct draw_batch {
    /*
     * Identifies the batch from frame to frame: see draw_batch_id(). The renderer compares a batch
     * with the one that had its id in the last frame, so removing a batch repaints only its own
     * area. Give ids that increase along the list; any other order only costs extra repainting.
     * Batches with id 0 are matched by their position, and belong after the others.
     */
    uint64_t id;
    struct picture *const *pictures;
    size_t picture_count;
    size_t first, count; /* of the list's items */
    struct rect clip;    /* inside the scene */
    uint32_t tint;       /* 0xRRGGBB */
    bool still;          /* a hint that it will seldom change */
};

/* A layer's owner number is its `order`. This owner is for sprites added through the library. */
#define DRAW_OWNER_LIBRARY (UINT32_C(1) << 30)

/* The id, never 0, of batch number `part` of an owner, which is at most DRAW_OWNER_LIBRARY. */
static inline uint64_t draw_batch_id(uint32_t owner, uint32_t part)
{
    return (uint64_t)(owner + 1) << 32 | part;
}

/* Pictures need to live only until the list has been drawn. All zeros is an empty list. */
struct draw_list {
    color background; /* opaque */
    ARRAY(struct draw_batch) batches;
    ARRAY(struct draw_item) items;
};

/* Empties the list and keeps its memory. */
void draw_list_clear(struct draw_list *list);
void draw_list_finish(struct draw_list *list);

/*
 * Starts a batch with room for `max_items` items, and returns where to write them, or NULL if
 * memory ran out. draw_list_end_batch() then says how many were written.
 */
struct draw_item *draw_list_begin_batch(struct draw_list *list, struct draw_batch batch,
                                        size_t max_items);
void draw_list_end_batch(struct draw_list *list, size_t count);
