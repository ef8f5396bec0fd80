/* Video frames whose planes lie between guard pages. */
#pragma once

#include "base/bitmap.h"
#include "base/random.h"
#include "base/video_frame.h"
#include "guarded.h"

struct test_video {
    struct video_frame frame;
    struct guarded memory[VIDEO_PLANE_COUNT];
};

/* Noise, also in the padding, with a random matrix and range. */
struct test_video random_video(struct random *random, struct size size, bool has_alpha);
void test_video_finish(struct test_video *video);

/* The sample at a column and a row of its plane. */
static inline uint8_t *test_video_at(const struct test_video *video, enum video_plane plane, int x,
                                     int y)
{
    return (uint8_t *)video->frame.planes[plane] + y * video->frame.strides[plane] + x;
}
