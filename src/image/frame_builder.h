/* Makes a reel's pictures from parts of bitmaps, at the size that was asked for. */
#pragma once

#include "image/frame_set.h"

/* One frame as a bitmap holds it. */
struct frame_region {
    struct rect rect;      /* its place in the bitmap, and its size when upright */
    bool rotated;          /* stored a quarter turn clockwise */
    struct size full_size; /* its size before it was trimmed */
    struct point offset;   /* of the part in the whole */
    int time_ms;           /* 0 if the file gives none */
};

struct frame_builder {
    struct frame_set *frame_set;
    const struct frame_set_request *request;
    struct budget *budget;
    struct error *error;
    /* Of the file at hand: the size of its largest frame, and what that is scaled to. */
    struct size source_size, target_size;
};

static inline struct frame_region frame_region_of_rect(struct rect rect)
{
    return (struct frame_region){.rect = rect, .full_size = {rect.width, rect.height}};
}

/* Where the cut lies in the bitmap. */
static inline struct rect frame_region_bounds(const struct frame_region *region)
{
    struct rect rect = region->rect;
    return region->rotated ? (struct rect){rect.x, rect.y, rect.height, rect.width} : rect;
}

/* Sets the scale for a file whose largest frame has this size. */
void frame_builder_set_scale(struct frame_builder *builder, struct size largest);

/* Refuses these cuts, each made `times` times, if they may take too much memory or time. */
bool frame_builder_check_cost(const struct frame_builder *builder,
                              const struct frame_region *regions, size_t count, uint64_t times);

/*
 * Fails if there is not enough memory to decode a bitmap of this size and cut `frame_count` frames
 * from it, the last with frame_builder_add_last(). `file_bytes` are released after decoding.
 */
bool frame_builder_check_grid_cost(const struct frame_builder *builder, struct size bitmap,
                                   uint64_t frame_count, uint64_t file_bytes);

/* Appends a frame to the reel. */
bool frame_builder_add(const struct frame_builder *builder, const struct bitmap *bitmap,
                       const struct frame_region *region);

/* The same for a bitmap's last frame. It finishes the bitmap, as early as it can. */
bool frame_builder_add_last(const struct frame_builder *builder, struct bitmap *bitmap,
                            const struct frame_region *region);
