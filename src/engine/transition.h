/* How long a transition takes, and how far it has come at a time. */
#pragma once

#include "base/transition.h"
#include "engine/easing.h"

/* All zeros is a cut: a transition that takes no time. */
struct transition {
    enum transition_kind kind;
    flicks time;
    enum ease ease;
};

/* From 0 to FIXED_ONE. A curve that overshoots is held there, since no picture lies beyond. */
static inline fixed transition_progress(const struct transition *transition, flicks passed)
{
    int64_t height = ease_progress(transition->ease, passed, transition->time);
    return clamp64(height, 0, EASE_ONE) / (EASE_ONE / FIXED_ONE);
}
