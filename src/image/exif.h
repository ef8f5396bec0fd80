/* Reads a picture's orientation from its EXIF data. */
#pragma once

#include "base/file.h"
#include "image/orientation.h"

/*
 * The data may start with "Exif", as it does in a JPEG and in some PNG and WebP files. Returns
 * false, and changes nothing, if it has no orientation.
 */
bool exif_orientation(struct bytes exif, struct orientation *orientation);
