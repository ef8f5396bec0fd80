/* Decodes GIF. giflib decompresses the subimages, and they are composed here. */
#pragma once

#include "image/codec.h"

extern const struct codec gif_codec;
