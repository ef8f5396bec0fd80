/* Scaling at load. The arithmetic is in integers, so every processor gives the same pixels. */
#pragma once

#include "base/fit.h"
#include "image/budget.h"

/*
 * Makes a new bitmap from `part`, which is not empty, and reads nothing outside it. A smooth
 * filter averages areas to shrink and interpolates to enlarge. It weighs colours by their alpha,
 * so the colour of a clear pixel never shows.
 */
bool bitmap_scale(const struct bitmap *from, struct rect part, struct size to, enum filter filter,
                  struct bitmap *scaled, struct budget *budget, struct error *error);
