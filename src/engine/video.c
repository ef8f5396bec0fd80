#include "engine/video.h"

#include "base/integer.h"

/* A video that starts again takes the nearest pass. Near its end, the next is already decoded. */
void video_request(struct video *video, flicks time, bool is_shown, struct video **list)
{
    if (time < video->position - video->origin)
        video->origin = mul_div_round(video->position, 1, video->duration) * video->duration;
    video->position = add_saturated(video->origin, time);
    video->is_shown = is_shown;
    video->next = *list;
    *list = video;
}

flicks video_steady_for(const struct video *video, bool loops)
{
    bool is_last = !loops && video->until - video->origin >= video->duration;
    return is_last || video->until == NEVER ? NEVER : video->until - video->position;
}
