/* What repeats in a scene, and whether it fits a period a whole number of times. */
#pragma once

#include "scene/scene.h"

/* To within a millisecond. Both are in flicks. A length of 0 is no loop, and divides any time. */
bool loop_divides(double length, double time);

/* The length of a section's loop in flicks of clock time, if it does not divide the period; or 0.
 */
double loop_that_is_cut(const struct scene *scene, const struct name *name, flicks period);
