/* A decoded frame of a video, in 8-bit YUV 4:2:0. It is upright, but its pixels may not be square.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/rect.h"

/* Each row starts at a multiple of this, and this many bytes before and after a plane can be read.
 */
#define VIDEO_ALIGNMENT 64

enum video_plane {
    VIDEO_Y,
    VIDEO_U, /* U and V have a sample for each 2x2 pixels, rounded up */
    VIDEO_V,
    VIDEO_ALPHA, /* not premultiplied */
    VIDEO_PLANE_COUNT,
};

enum video_matrix {
    VIDEO_BT601,
    VIDEO_BT709,
};

struct video_frame {
    struct size size;
    const uint8_t *planes[VIDEO_PLANE_COUNT]; /* VIDEO_ALPHA is NULL in an opaque frame */
    ptrdiff_t strides[VIDEO_PLANE_COUNT];
    enum video_matrix matrix;
    bool is_full_range;
    uint64_t hash; /* frames that look different have different hashes */
};
