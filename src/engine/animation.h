/* Finds the frame of an animation that is shown at a given age. */
#pragma once

#include <stdbool.h>

#include "base/flicks.h"
#include "base/integer.h"

enum direction {
    DIRECTION_FORWARD = 0,
    DIRECTION_REVERSE = 1,
    DIRECTION_PINGPONG = 2,
    DIRECTION_PINGPONG_REVERSE = DIRECTION_PINGPONG | DIRECTION_REVERSE,
};

enum loop {
    LOOP_ON,
    LOOP_OFF,  /* stays on the last frame */
    LOOP_ONCE, /* plays once, and then its sprite or particle ends */
    LOOP_FILE, /* makes `pass_count` passes, and stays on the last frame shown */
};

struct animation {
    const uint32_t *frames; /* the picture index of each frame */
    uint32_t count;
    /* The duration of every frame, in flicks. If it is zero, frame i lasts
     * starts[i + 1] - starts[i], which is more than 0. */
    struct ratio frame_time;
    const flicks *starts;
    enum direction direction;
    enum loop loop;
    /* The file's play count, or 0 for no end. A ping-pong takes two passes to go there and back. */
    int64_t pass_count;
};

struct shown_frame {
    uint32_t picture;
    flicks until; /* the age at which the next frame is shown, or NEVER */
};

struct shown_frame animation_at(const struct animation *animation, flicks age);

/* The duration of one repetition. A ping-pong that does not loop ends on the frame it began with.
 */
flicks animation_length(const struct animation *animation);
