/* The pixels of a picture that collide, which are those at least half opaque, at one bit each. */
#pragma once

#include <stddef.h>

#include "base/picture.h"

struct pixel_mask {
    struct rect box; /* relative to the point that the picture is drawn at */
    /* Vertical strips of 64 pixels, left to right, and then one empty strip. A strip has one word
     * for each row, with the leftmost pixel in bit 0. */
    uint64_t *words;
};

size_t pixel_mask_word_count(struct rect box);

/* `words` is pixel_mask_word_count(picture->box) zeros, which the mask borrows. */
struct pixel_mask pixel_mask_from_picture(const struct picture *picture, uint64_t *words);

/* The intersection of the two boxes, with the second mask moved by `offset`. */
static inline struct rect pixel_mask_shared_box(const struct pixel_mask *first,
                                                const struct pixel_mask *second,
                                                struct point offset)
{
    struct rect box = second->box;
    return rect_intersect(first->box,
                          (struct rect){box.x + offset.x, box.y + offset.y, box.width, box.height});
}

/* The number of pixels that are set in both, with the second mask moved by `offset`. */
int pixel_mask_overlap(const struct pixel_mask *first, const struct pixel_mask *second,
                       struct point offset, int64_t *work);

/* Sets the pixels of `source`, moved by `offset`, in `target`, whose box must contain them. */
void pixel_mask_add(struct pixel_mask *target, const struct pixel_mask *source, struct point offset,
                    int64_t *work);
