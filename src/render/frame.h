/* The scene and the overlay as one numbered run of items, in the output's pixels. */
#pragma once

#include "base/draw_list.h"
#include "render/tile.h"

/* A batch that has items, and where it lies in the output. */
struct layer {
    struct picture *const *pictures;
    const struct draw_item *items;
    uint32_t first, end; /* the numbers of its items in the frame */
    struct point origin;
    struct box clip;
    uint32_t tint;
};

/* With the sizes set and all else zero, it is an empty frame. */
struct frame {
    struct size output;
    struct rect scene; /* may reach outside the output */
    color background;
    ARRAY(struct layer) layers;
    uint32_t item_count;
};

/* Points into the lists, so it is good only while they are. False if memory ran out. */
bool frame_load(struct frame *frame, const struct draw_list *scene,
                const struct draw_list *overlay);
void frame_finish(struct frame *frame);

/* All that decides which pixels an item gives: where they are, and a hash of the rest. */
struct footprint {
    struct box box; /* NO_BOX if it draws nothing */
    uint64_t hash;
};

/* Of `count` of a layer's items, from the one with this number in the frame. */
void layer_footprints(const struct layer *layer, uint32_t first, uint32_t count,
                      struct footprint *footprints);
