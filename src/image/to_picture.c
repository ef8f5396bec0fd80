#include "image/to_picture.h"

#include <stdlib.h>

/* Making the smallest picture takes about as long as processing this many pixels. */
#define PICTURE_SETUP_WORK 64

/* Trimming only makes a picture smaller, so its untrimmed size bounds the memory. */
static bool prepare_for_picture(struct budget *budget, struct rect part, struct error *error)
{
    return budget_poll(budget, (size_t)part.width * part.height + PICTURE_SETUP_WORK, error) &&
           budget_check(budget, picture_bytes(rect_size(part)), error);
}

static struct picture *count_picture(struct budget *budget, struct picture *picture)
{
    if (picture)
        budget->used_bytes += picture_bytes(rect_size(picture->box));
    return picture;
}

struct picture *bitmap_copy_to_picture(const struct bitmap *bitmap, struct rect part,
                                       struct point offset, struct budget *budget,
                                       struct error *error)
{
    if (!prepare_for_picture(budget, part, error))
        return NULL;
    return count_picture(budget,
                         picture_create_cancellable(bitmap, part, offset, budget->cancel, error));
}

struct picture *bitmap_move_to_picture(struct bitmap *bitmap, struct rect part, struct point offset,
                                       struct budget *budget, struct error *error)
{
    struct bitmap taken = *bitmap;
    *bitmap = (struct bitmap){0};
    budget_release(budget, bitmap_bytes(bitmap_size(&taken)));
    if (!prepare_for_picture(budget, part, error)) {
        free(taken.pixels);
        return NULL;
    }
    return count_picture(budget,
                         picture_create_in_place(taken, part, offset, budget->cancel, error));
}
