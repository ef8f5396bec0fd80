#include "player/video_feed.h"

#include "scene/open_video.h"

/* A decoder that keeps failing is asked this often, and not at each refresh. */
#define FAILING_INTERVAL FLICKS_PER_SECOND

int64_t video_feed_answer(struct video_feed *feed, struct world *world, flicks clock_time)
{
    int64_t dropped = 0;
    feed->ask_again_at = NEVER;
    for (struct video *video = world_request_videos(world); video; video = video->next) {
        struct open_video *open = (struct open_video *)video;
        if (!open_video_answer(open, feed->waits, feed->cancel) && video->is_shown)
            feed->ask_again_at =
                min64(feed->ask_again_at, open->is_failing ? clock_time + FAILING_INTERVAL : 0);
        dropped += open_video_take_dropped(open);
    }
    return dropped;
}
