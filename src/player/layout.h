/* Where each of several screens lies in the picture that they show together. */
#pragma once

#include "base/rect.h"

enum layout {
    LAYOUT_MIRROR, /* each shows all of it */
    LAYOUT_ROW,    /* from left to right, with their top edges in line */
    LAYOUT_COLUMN, /* from top to bottom, with their left edges in line */
};

/*
 * Sets the place of each screen, and returns the size of the picture. For mirrors that is the size
 * of the first. A screen of 0x0 takes no room.
 */
struct size layout_arrange(enum layout layout, const struct size *sizes, int count,
                           struct rect *places);
