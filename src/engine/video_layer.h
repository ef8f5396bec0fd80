/* A layer that plays a video file. */
#pragma once

#include "engine/layer.h"
#include "engine/video.h"

struct video_opening {
    flicks time;      /* of the first picture that is needed */
    struct size size; /* at which it is shown */
};

struct video_content {
    struct content content;
    struct video *video;
};

struct video_plan {
    const struct content_maker *maker; /* a struct video_opening gives a struct video_content */
    struct size size;
    struct rect place; /* of the picture in that box, which it may exceed */
    flicks duration;
    bool loops, running;
    struct voice_plan voice;
    struct action_list on_end;
};

extern const struct layer_ops video_layer_ops;
