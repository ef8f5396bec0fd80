/* Scales bitmaps at load time, in integer arithmetic, so every processor gives the same pixels. */
#pragma once

#include "base/fit.h"
#include "image/budget.h"

/*
 * Makes a new bitmap from `part`, which must not be empty, and reads nothing outside it. The smooth
 * filter averages areas to shrink, and interpolates to enlarge. It weights colours by their alpha,
 * so the colour of a clear pixel never shows.
 */
bool bitmap_scale(const struct bitmap *from, struct rect part, struct size to, enum filter filter,
                  struct bitmap *scaled, struct budget *budget, struct error *error);

/* Makes only `window` of what bitmap_scale() would make. `to` may then be over MAX_SIDE. */
bool bitmap_scale_window(const struct bitmap *from, struct rect part, struct size to,
                         struct rect window, enum filter filter, struct bitmap *scaled,
                         struct budget *budget, struct error *error);
