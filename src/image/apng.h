/* Decodes an animated PNG. libpng does not know APNG, so it gets each frame as a PNG of its own. */
#pragma once

#include "base/file.h"
#include "image/frame_decoder.h"

/* A file that lists no frames gives its still picture as the only one. */
struct frame_decoder *apng_open(struct bytes file, struct budget *budget, struct error *error);
