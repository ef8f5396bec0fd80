/* The scene and the overlay as one numbered run of items, in the output's pixels. */
#pragma once

#include "base/draw_list.h"
#include "render/tile.h"

/* A batch that has items, and where it lies in the output. */
struct placed_batch {
    uint64_t key; /* pairs it with a batch of the previous frame; made from the id */
    struct picture *const *pictures;
    const struct draw_item *items;
    uint32_t first, end; /* the numbers of its items in the frame */
    struct point origin;
    struct box clip;
    uint32_t tint;
};

struct scaler;
struct tile_pixels;

/* With the sizes set and all else zero, it is an empty frame. */
struct frame {
    struct size output;
    struct rect scene;   /* may reach outside the output */
    struct rect overlay; /* inside the output */
    /* Behind the items lies the scaled picture, or else the backdrop, or else the colour. */
    const struct scaler *scaler;
    const struct tile_pixels *backdrop; /* the tiles of frame_scene_tiles(), row by row */
    color background;
    ARRAY(struct placed_batch) batches;
    uint32_t item_count;
};

/* Points into the lists, so it is good only while they are. False if memory ran out. */
bool frame_load(struct frame *frame, const struct draw_list *scene,
                const struct draw_list *overlay);
void frame_finish(struct frame *frame);

/* The layer that holds the item with this number. */
static inline const struct placed_batch *frame_batch_of_item(const struct frame *frame,
                                                             uint32_t item)
{
    const struct placed_batch *batch = frame->batches.items;
    for (size_t count = frame->batches.count; count > 1; count -= count / 2)
        if (batch[count / 2].first <= item)
            batch += count / 2;
    return batch;
}

/* The part of the output that the scene takes. */
static inline struct rect frame_scene_part(const struct frame *frame)
{
    return rect_intersect(frame->scene, rect_of_size(frame->output));
}

/* The columns and rows of the tiles that it touches. */
static inline struct rect frame_scene_tiles(const struct frame *frame)
{
    struct rect part = frame_scene_part(frame);
    struct size end = size_in_tiles((struct size){part.x + part.width, part.y + part.height});
    int column = part.x / TILE_WIDTH, row = part.y / TILE_HEIGHT;
    return (struct rect){column, row, end.width - column, end.height - row};
}

/* Where a backdrop keeps the tile with this corner, which the scene touches. */
static inline size_t frame_backdrop_index(const struct frame *frame, struct point corner)
{
    struct rect tiles = frame_scene_tiles(frame);
    return (corner.y / TILE_HEIGHT - tiles.y) * tiles.width + corner.x / TILE_WIDTH - tiles.x;
}

/* All that decides which pixels an item gives: where they are, and a hash of the rest. */
struct footprint {
    struct box box; /* NO_BOX if it draws nothing */
    uint64_t hash;
};

/* Of `count` of a layer's items, from the one with this number in the frame. */
void batch_footprints(const struct placed_batch *batch, uint32_t first, uint32_t count,
                      struct footprint *footprints);
