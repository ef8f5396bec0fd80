/* How a video is turned and mirrored to be upright, as a phone records it. */
#pragma once

#include <libavformat/avformat.h>

#include "base/rect.h"

/* The mirrors apply to the stored picture, before its rows become columns. */
struct orientation {
    bool mirrors_x, mirrors_y, transposes;
};

struct orientation orientation_of(const AVStream *stream);

/* The upright size for a stored one, and the other way round. */
static inline struct size oriented_size(struct orientation orientation, struct size size)
{
    return size_rotated(size, orientation.transposes ? 90 : 0);
}

/* Copies a plane of bytes upright. `size` is the target's. */
void orient_plane(struct orientation orientation, const uint8_t *source, ptrdiff_t source_stride,
                  uint8_t *target, ptrdiff_t target_stride, struct size size);
