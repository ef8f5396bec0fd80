/* Makes the pictures of a frame set from regions of bitmaps, at the requested size. */
#pragma once

#include "image/color_profile.h"
#include "image/frame_set.h"

/* The region of a bitmap that holds one frame. */
struct frame_region {
    struct rect rect;      /* position in the bitmap, and size before rotation */
    bool rotated;          /* stored rotated by 90 degrees clockwise */
    struct size full_size; /* before trimming */
    struct point offset;   /* of `rect` within the untrimmed frame */
    flicks duration;       /* 0 if the file gives none */
};

struct frame_builder {
    struct frame_set *frame_set;
    const struct frame_set_request *request;
    struct budget *budget;
    struct error *error;
    /* For the current file: the size of its largest frame, before and after scaling. */
    struct size source_size, target_size;
    /* The conversion to sRGB that its pixels need, or NULL. */
    const struct color_transform *transform;
};

static inline struct frame_region frame_region_of_rect(struct rect rect)
{
    return (struct frame_region){.rect = rect, .full_size = {rect.width, rect.height}};
}

/* The rectangle that the region occupies in the bitmap. */
static inline struct rect frame_region_bounds(const struct frame_region *region)
{
    struct rect rect = region->rect;
    return region->rotated ? (struct rect){rect.x, rect.y, rect.height, rect.width} : rect;
}

/* Sets the scale for a file whose largest frame has this size. */
void frame_builder_set_scale(struct frame_builder *builder, struct size largest);

/* Fails if making each of these regions into `times` frames may take too much memory or time. */
bool frame_builder_check_cost(const struct frame_builder *builder,
                              const struct frame_region *regions, size_t count, uint64_t times);

/*
 * Fails if there is not enough memory to decode a bitmap of this size and cut `frame_count` frames
 * from it, the last with frame_builder_add_last(). `file_bytes` are released after decoding.
 */
bool frame_builder_check_grid_cost(const struct frame_builder *builder, struct size bitmap,
                                   uint64_t frame_count, uint64_t file_bytes);

/* Appends a frame to the frame set. */
bool frame_builder_add(const struct frame_builder *builder, const struct bitmap *bitmap,
                       const struct frame_region *region);

/* As frame_builder_add(), for a bitmap's last frame. It frees or reuses the bitmap's memory. */
bool frame_builder_add_last(const struct frame_builder *builder, struct bitmap *bitmap,
                            const struct frame_region *region);
