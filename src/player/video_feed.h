/* Gives the videos of one world (engine/video.h) the pictures that they ask for. */
#pragma once

#include "base/cancel.h"
#include "engine/world.h"

struct video_feed {
    bool waits;           /* for each picture; or else a late one leaves the old one in place */
    struct cancel cancel; /* ends a wait */
    /* A clock time. NEVER unless a video on screen lacks its picture. */
    flicks ask_again_at;
};

/* Call this before a frame. Returns how many video frames have been dropped since the last call. */
int64_t video_feed_answer(struct video_feed *feed, struct world *world, flicks clock_time);
