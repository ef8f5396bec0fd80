/*
 * An open video, as a layer and the player share it. Before each frame the layer asks for a time,
 * and the player answers with the picture. It is part of some content, so it is opened and closed
 * on the file thread, and it has its first picture when the layer gets it.
 */
#pragma once

#include "base/flicks.h"
#include "base/picture.h"

struct video {
    struct size size; /* as it is meant to be shown; the picture may have another */
    flicks duration;

    /* The request. A position counts on from one pass through the file to the next. */
    flicks position;
    flicks origin; /* the position of time 0 */
    bool is_shown; /* or else it only has to be ready */
    struct video *next;

    /* The answer */
    struct picture *picture; /* NULL if no frame could be decoded yet */
    flicks until;            /* the position at which it changes; NEVER if the answer is late */
};

/* Asks for the picture at this time since the video started, and adds the video to the list. */
void video_request(struct video *video, flicks time, bool is_shown, struct video **list);

/* The time for a video that does not loop: it stays on its last frame. */
static inline flicks video_time_once(flicks time, flicks duration)
{
    return time < duration ? time : duration - 1;
}

/* How long the picture stays while the video plays. May be NEVER. */
flicks video_steady_for(const struct video *video, bool loops);
