/* Decodes Windows and OS/2 BMP files. */
#pragma once

#include "image/codec.h"

extern const struct codec bmp_codec;
