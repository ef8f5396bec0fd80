#include "image/orientation.h"

bool orientation_apply(struct orientation orientation, const struct bitmap *stored,
                       struct bitmap *upright, struct budget *budget, struct error *error)
{
    struct size size = orientation_size(orientation, bitmap_size(stored));
    if (!bitmap_init(upright, size.width, size.height, budget, error))
        return false;
    for (int y = 0; y < stored->height; y++) {
        if (!budget_poll(budget, stored->width, error)) {
            bitmap_finish(upright, budget);
            return false;
        }
        for (int x = 0; x < stored->width; x++)
            *orientation_pixel(orientation, upright, x, y) = bitmap_row(stored, y)[x];
    }
    return true;
}
