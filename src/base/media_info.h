/* What a video or sound file holds. */
#pragma once

#include "base/flicks.h"
#include "base/rect.h"

/* All sound is 16-bit stereo at this rate, so a sample lasts a whole number of flicks. */
#define SAMPLE_RATE 48000
#define FLICKS_PER_SAMPLE (FLICKS_PER_SECOND / SAMPLE_RATE)

struct stereo_sample {
    int16_t left, right;
};

struct media_info {
    bool has_video, has_sound, has_alpha;
    struct size size; /* as it is shown: upright, and in square pixels */
    /* From the first frame's time stamp to the end of the last frame; without video, of the sound.
     */
    flicks duration;
};
