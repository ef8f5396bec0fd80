/* Decodes JPEG with libjpeg-turbo or IJG's libjpeg, and rotates it as its EXIF data says. */
#pragma once

#include "image/codec.h"

extern const struct codec jpeg_codec;
