#include "player/video_feed.h"

#include "scene/open_video.h"

int64_t video_feed_answer(struct video_feed *feed, struct world *world)
{
    int64_t dropped = 0;
    feed->is_late = false;
    for (struct video *video = world_request_videos(world); video; video = video->next) {
        struct open_video *open = (struct open_video *)video;
        if (!open_video_answer(open, feed->waits, feed->cancel) && video->is_shown)
            feed->is_late = true;
        dropped += open_video_take_dropped(open);
    }
    return dropped;
}
