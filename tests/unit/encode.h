/* Picture files made in memory, for tests of the decoders. bytes_free() releases each. */
#pragma once

#include "base/file.h"
#include "base/rect.h"

/* Each picture is of one opaque colour. */
struct bytes encode_png(struct size size);
struct bytes encode_jpeg(struct size size, bool progressive);
struct bytes encode_gif(struct size size, int frame_count);
/* Of 8 bits a pixel. The width is a multiple of 128. */
struct bytes encode_bmp(struct size size, bool run_length);
