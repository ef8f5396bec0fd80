/* Finds where one pixel mask runs into another. */
#pragma once

#include "engine/pixel_mask.h"

/* The second mask moves in a straight line, one pixel at a time, while the first stands still. */
struct sweep {
    const struct pixel_mask *first, *second;
    struct point from, to; /* offsets of the second from the first */
    int64_t velocity[2];   /* of the second relative to the first, in any unit */
};

struct contact {
    struct point normal;   /* from the first mask to the second, of any length but 0 */
    struct point position; /* relative to the point that the first is drawn at */
};

enum contact_result {
    CONTACT_NONE,
    CONTACT_FOUND,
    CONTACT_UNFINISHED, /* the work limit was reached */
};

/*
 * There is a contact if the second mask runs into the first; its normal then opposes the velocity.
 * There is also one if the masks overlap at the start, unless they are exactly concentric.
 * `progress` is how far the sweep has moved: 0, 0 at first, and kept after CONTACT_UNFINISHED.
 */
enum contact_result contact_find(const struct sweep *sweep, struct point *progress,
                                 struct contact *contact, int64_t *work);

/* False if the boxes stay apart for the whole sweep. This quick test settles most pairs. */
static inline bool contact_is_possible(const struct sweep *sweep)
{
    struct rect first = sweep->first->box, second = sweep->second->box;
    struct point from = sweep->from, to = sweep->to;
    int x = min64(first.x + first.width - second.x - min64(from.x, to.x),
                  second.x + second.width + max64(from.x, to.x) - first.x);
    int y = min64(first.y + first.height - second.y - min64(from.y, to.y),
                  second.y + second.height + max64(from.y, to.y) - first.y);
    return min64(x, y) > 0;
}
