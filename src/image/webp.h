/* Decodes WebP, still or animated, with libwebp. A build without that library refuses the file. */
#pragma once

#include "image/codec.h"

extern const struct codec webp_codec;
