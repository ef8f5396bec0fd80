/* The items of the scene and of the overlay, numbered in one sequence, in output coordinates. */
#pragma once

#include "base/draw_list.h"
#include "render/mapping.h"
#include "render/mask_shape.h"
#include "render/mipmap_cache.h"
#include "render/tile.h"

/* A mask with its position in the output. */
struct placed_mask {
    const struct placed_mask *parent; /* or NULL */
    int depth;                        /* 1 if it has no parent */
    uint8_t opacity;
    struct rect bounds; /* its items are clipped to this, which lies inside its parent's */
    bool has_edges;     /* `shape` cuts more than `bounds` does */
    struct mask_shape shape;
    uint64_t hash; /* of this mask and those around it */
};

/* How most of a batch's items can be painted as sprites, if they can (frame_sprites.h). */
enum sprite_mode {
    SPRITES_NONE,
    SPRITES_KEYED,
    SPRITES_BLENDED,
};

/* A batch that is not empty, with its position in the output. */
struct placed_batch {
    uint64_t key; /* pairs it with a batch of the previous frame; made from the id */
    struct picture *const *pictures;
    const struct draw_item *items;
    uint32_t first, end; /* the numbers of its items in the frame */
    struct point origin;
    struct box clip;
    uint32_t tint;
    enum blend blend;
    const struct placed_mask *mask; /* the innermost, or NULL */
    uint64_t hash;                  /* of its tint, blend mode and masks */
    enum sprite_mode sprite_mode;

    const struct mapping *mappings; /* one for each item if batch_needs_mappings(), or NULL */
    bool joined;                    /* its items are summed, and then painted at once */
    uint8_t sum_opacity;            /* of that sum; 0xff if each item applies its own */
};

/* Solid pictures of one size that tile the whole scene, as the ground of a map does. */
struct grid {
    uint32_t item_count; /* they are the first items of the first batch; 0 if there is no grid */
    struct point corner; /* of the top left cell, in the output */
    struct size cell, count;
    int first, column_step,
        row_step; /* the top left cell's item, and the steps to its neighbours */
};

struct scaler;
struct tile_pixels;

/* A frame with its sizes set and everything else zero is empty. */
struct frame {
    struct size output;
    struct rect scene;   /* the part of the output that shows the scene */
    struct point origin; /* of the scene's coordinates; it may be outside the output */
    struct rect overlay; /* inside the output */
    /* The items are drawn over the first of these four that the frame has. */
    struct grid grid; /* its items are not in the bins */
    const struct scaler *scaler;
    const struct tile_pixels *backdrop; /* the tiles of frame_scene_tiles(), row by row */
    color background;
    bool keeps_pixels; /* the items are drawn over what is on the canvas instead */
    ARRAY(struct placed_batch) batches;
    ARRAY(struct placed_mask) masks;
    ARRAY(struct mapping) mappings; /* of the transformed items */
    struct mipmap_cache mipmaps;
    /* About the area of the keyed items, less a penalty for blended ones. See canvas_crowd.h. */
    int64_t crowd_pixels;
    uint32_t max_sprites; /* the most items in a tile for sprite_row.h; 0 if few tiles suit it */
    uint32_t item_count;
    int mask_depth; /* of the deepest mask; 0 if there is none */
    bool plain;     /* every batch has BLEND_NORMAL, no mask and no transforms */
};

/* The frame points into the lists, so they must outlive its use. False if memory ran out. */
bool frame_load(struct frame *frame, const struct draw_list *scene,
                const struct draw_list *overlay);
void frame_finish(struct frame *frame);

uint64_t hash_transform(uint64_t hash, const struct transform *transform);

/* Hashes everything about one of the list's masks, except the masks around it. */
uint64_t hash_mask(const struct draw_list *list, uint32_t number);

/* Whether the items are drawn over a grid, a scaler's picture or a backdrop. */
static inline bool frame_has_picture_behind(const struct frame *frame)
{
    return frame->grid.item_count || frame->scaler || frame->backdrop;
}

/* Whether the batch has no tint, blend mode or mask. */
static inline bool batch_keeps_colors(const struct placed_batch *batch)
{
    return batch->tint == 0xffffff && batch->blend == BLEND_NORMAL && !batch->mask;
}

/* Whether the batch's pictures are drawn as they are, and only the scene's edges clip them. */
static inline bool frame_shows_unchanged(const struct frame *frame,
                                         const struct placed_batch *batch)
{
    return batch_keeps_colors(batch) && !batch->mappings &&
           box_bits(batch->clip) == box_bits(box_of_rect(frame->scene));
}

/* Finds the batch that holds the item with this number. */
static inline const struct placed_batch *frame_batch_of_item(const struct frame *frame,
                                                             uint32_t item)
{
    const struct placed_batch *batch = frame->batches.items;
    for (size_t count = frame->batches.count; count > 1; count -= count / 2)
        if (batch[count / 2].first <= item)
            batch += count / 2;
    return batch;
}

/* The columns and rows of the tiles that the scene touches. */
static inline struct rect frame_scene_tiles(const struct frame *frame)
{
    struct rect part = frame->scene;
    struct size end = size_in_tiles((struct size){part.x + part.width, part.y + part.height});
    int column = part.x / TILE_WIDTH, row = part.y / TILE_HEIGHT;
    return (struct rect){column, row, end.width - column, end.height - row};
}

/* The index in `backdrop` of the tile at `corner`. The scene must touch that tile. */
static inline size_t frame_backdrop_index(const struct frame *frame, struct point corner)
{
    struct rect tiles = frame_scene_tiles(frame);
    return (corner.y / TILE_HEIGHT - tiles.y) * tiles.width + corner.x / TILE_WIDTH - tiles.x;
}

/* What an item draws: its clipped box, and a hash of its picture, opacity, crop and batch. */
struct footprint {
    struct box box; /* NO_BOX if it draws nothing */
    uint64_t hash;
};

/* Writes the footprints of `count` items of a batch, starting at the frame's item `first`. */
void batch_footprints(const struct placed_batch *batch, uint32_t first, uint32_t count,
                      struct footprint *footprints);
