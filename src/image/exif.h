/* Reads a photo's orientation from its EXIF data. */
#pragma once

#include "base/file.h"

/* The transform that makes a stored picture upright: first swap x and y, then mirror. */
struct orientation {
    bool swap, mirror_x, mirror_y;
};

/* Parses a JPEG's APP1 segment. Returns false, and changes nothing, if it has no orientation. */
bool exif_orientation(struct bytes segment, struct orientation *orientation);
