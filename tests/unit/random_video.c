#include "random_video.h"

struct test_video random_video(struct random *random, struct size size, bool has_alpha)
{
    struct test_video video = {.frame = {.size = size}};
    video.frame.matrix = random_between(random, VIDEO_BT601, VIDEO_BT709);
    video.frame.is_full_range = random_between(random, 0, 1);
    video.frame.hash = random_next(random);
    for (int plane = 0; plane < (has_alpha ? VIDEO_PLANE_COUNT : VIDEO_ALPHA); plane++) {
        int half = plane == VIDEO_U || plane == VIDEO_V;
        ptrdiff_t stride = (((size.width + half) >> half) + VIDEO_ALIGNMENT - 1) & -VIDEO_ALIGNMENT;
        size_t bytes = stride * ((size.height + half) >> half) + 2 * (size_t)VIDEO_ALIGNMENT;
        struct guarded memory = video.memory[plane] = guarded_create(bytes);
        uint8_t *start = random_between(random, 0, 3) ? memory.end - bytes : memory.start;
        for (size_t i = 0; i < bytes; i++)
            start[i] = random_next(random);
        video.frame.planes[plane] = start + VIDEO_ALIGNMENT;
        video.frame.strides[plane] = stride;
    }
    return video;
}

void test_video_finish(struct test_video *video)
{
    for (int plane = 0; plane < VIDEO_PLANE_COUNT; plane++)
        if (video->frame.planes[plane])
            guarded_destroy(video->memory[plane]);
}
