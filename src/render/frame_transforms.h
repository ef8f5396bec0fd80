/* The part of loading a frame that only transformed batches need. */
#pragma once

#include "render/frame.h"

/* A video frame is always sampled, which keeps it out of all code that reads a picture's pixels. */
static inline bool batch_needs_mappings(const struct draw_list *list,
                                        const struct draw_batch *batch)
{
    return batch->transformed || draw_batch_has_video(list, batch);
}

/* Makes room for the mappings of both lists, and drops the old ones. False if memory ran out. */
bool frame_reserve_mappings(struct frame *frame, const struct draw_list *scene,
                            const struct draw_list *overlay);

/* Gives a placed batch the mappings of the batch that it was made from. */
void frame_add_mappings(struct frame *frame, struct placed_batch *placed,
                        const struct draw_list *list, const struct draw_batch *batch);

/* Gives each mapping that needs a mipmap its pixels, as far as the cache has room. */
void frame_attach_mipmaps(struct frame *frame);

/* batch_footprints() for a transformed batch. */
void transformed_footprints(const struct placed_batch *batch, uint32_t first, uint32_t count,
                            struct footprint *footprints);
