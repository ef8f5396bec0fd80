/* Which way up a camera was held. */
#pragma once

#include "base/file.h"

/* What sets a stored picture upright: first swap x and y, then mirror. */
struct orientation {
    bool swap, mirror_x, mirror_y;
};

/* From the contents of a JPEG's APP1 segment. False, and no change, if it holds none. */
bool exif_orientation(struct bytes segment, struct orientation *orientation);
