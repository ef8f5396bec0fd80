/* A wait before something is tried again. It doubles with each failure. Times are frame numbers. */
#pragma once

#include <stdbool.h>

#include "base/integer.h"

#define BACKOFF_FIRST_FRAMES 120
#define BACKOFF_MAX_FRAMES (BACKOFF_FIRST_FRAMES << 10)

/* All zeros has never failed. */
struct backoff {
    int64_t frames, until;
};

static inline bool backoff_is_waiting(const struct backoff *backoff, int64_t frame)
{
    return frame < backoff->until;
}

/* A failure during the wait does not count. */
static inline void backoff_fail(struct backoff *backoff, int64_t frame)
{
    if (backoff_is_waiting(backoff, frame))
        return;
    backoff->frames = clamp64(2 * backoff->frames, BACKOFF_FIRST_FRAMES, BACKOFF_MAX_FRAMES);
    backoff->until = frame + backoff->frames;
}
