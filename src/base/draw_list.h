/* One frame as the engine passes it to the renderer: positioned pictures, from back to front. */
#pragma once

#include "base/array.h"
#include "base/fit.h"
#include "base/picture.h"
#include "base/task_runner.h"
#include "base/transform.h"

#define MAX_BATCH_PICTURES (1 << 24)

/* A batch that shows a video frame has at most this many items, unless it is transformed. */
#define MAX_VIDEO_BATCH_ITEMS 8

/* A mask for each of 32 nested containers, and one for the layer itself. */
#define MAX_MASK_DEPTH 33

/* How a premultiplied pixel `s` with alpha `a` changes the pixel `d` behind it, from 0 to 1. */
enum blend {
    BLEND_NORMAL,   /* s + d * (1 - a) */
    BLEND_ADD,      /* s + d, saturating */
    BLEND_MULTIPLY, /* d * (s + 1 - a) */
};

/*
 * Fades and cuts a run of consecutive batches as one picture. They are drawn as usual, and the
 * result is then mixed with the pixels from before the run: by the opacity, times the share of each
 * pixel that lies inside the shape. Masks nest at most MAX_MASK_DEPTH deep.
 */
struct draw_mask {
    uint64_t id;     /* identifies the mask from frame to frame, as that of a batch does */
    uint32_t parent; /* the number of the mask around it, as in a batch; less than its own */
    uint8_t opacity;
    bool has_shape;     /* the shape is `rect` under `transform`; without one nothing is cut */
    enum filter filter; /* FILTER_NEAREST gives the shape hard edges */
    struct rect rect;
    struct transform transform;
};

/* An item may lie partly or wholly outside its batch's clip. */
struct draw_item {
    int16_t x, y;
    uint32_t picture : 24; /* an index into the batch's pictures */
    uint32_t opacity : 8;
};

/*
 * Consecutive items from one layer. Each premultiplied pixel of an item is multiplied, channel by
 * channel, by premultiply(opacity << 24 | tint), and then blended.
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
    /* Its items are parts of one picture: they move together, and no seam may show between them. */
    bool joined;
    enum blend blend;
    uint32_t mask; /* the innermost of the list's masks that holds it, counted from 1; or 0 */

    /*
     * In a transformed batch, each item has a transform that maps its picture to the scene, and its
     * own x and y are ignored. The clip is not transformed.
     */
    bool transformed;
    enum filter filter;
    size_t first_transform; /* of the list's transforms */
};

/* A layer's owner number is its `order`. This owner is for sprites added through the library. */
#define DRAW_OWNER_LIBRARY (UINT32_C(1) << 30)

/* The id, never 0, of batch number `part` of an owner, which is at most DRAW_OWNER_LIBRARY. */
static inline uint64_t draw_batch_id(uint32_t owner, uint32_t part)
{
    return (uint64_t)(owner + 1) << 32 | part;
}

static inline uint32_t draw_batch_owner(const struct draw_batch *batch)
{
    return (uint32_t)(batch->id >> 32) - 1;
}

/* Pictures need to live only until the list has been drawn. All zeros is an empty list. */
struct draw_list {
    color background; /* opaque */
    ARRAY(struct draw_batch) batches;
    ARRAY(struct draw_item) items;
    ARRAY(struct transform) transforms;
    ARRAY(struct draw_mask) masks;
    struct task_runner
        *runner; /* may help to write a large batch; set by the list's owner, or NULL */
};

/* Whether an item of a batch that is not transformed shows a video frame. */
static inline bool draw_batch_has_video(const struct draw_list *list,
                                        const struct draw_batch *batch)
{
    if (batch->count > MAX_VIDEO_BATCH_ITEMS)
        return false;
    for (size_t i = batch->first; i < batch->first + batch->count; i++)
        if (batch->pictures[list->items.items[i].picture]->video)
            return true;
    return false;
}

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

/*
 * Makes a batch of the list a transformed one, with room for `max_items` transforms. Returns where
 * to write them, or NULL if memory ran out.
 */
struct transform *draw_list_add_transforms(struct draw_list *list, size_t batch, size_t max_items);

/* Returns the new mask's number, or 0 if memory ran out. */
uint32_t draw_list_add_mask(struct draw_list *list, struct draw_mask mask);
