/* PNG and APNG as a codec: the pixels of png.c and apng.c, with the file's profile and EXIF data.
 */
#pragma once

#include "image/codec.h"

extern const struct codec png_codec;
