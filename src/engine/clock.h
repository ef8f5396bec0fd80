/*
 * The three ways in which the world tells time.
 *
 *   clock   0----1----2----3----4----5----6   what the player says; idle timers run on it
 *                     |  paused |
 *   time    0----1----2         2----3----4   scene time: the clock, scaled, less its pauses
 *   beats   |''''|''''|         |''|''|''|''  refreshes in that time, for speeds in px/frame
 *                               ^ a faster screen was plugged in
 *
 * Each is a straight line through the last point at which something changed, and is worked out
 * from that point. Nothing is summed frame by frame, so nothing drifts.
 */
#pragma once

#include <stdbool.h>

#include "base/flicks.h"
#include "base/integer.h"

/* Fine enough for a birth between two refreshes, and coarse enough that rounding to it hides the
 * flick by which a refresh's time may be short. */
#define SUBFRAMES_PER_REFRESH 70560

/* No sprite lives, and no timer repeats, in less. So events cannot set each other off for ever. */
#define SHORTEST_INTERVAL FLICKS_PER_MS

struct instant {
    flicks time;
    int64_t subframes;
};

struct world_clock {
    flicks clock_time;
    struct instant now;
    bool paused;

    struct ratio scale; /* time per clock */
    flicks scale_from_clock_time, scale_from_time;
    struct ratio subframe_rate; /* beats per time */
    struct instant subframe_rate_from;
};

void clock_init(struct world_clock *clock, struct ratio scale, struct ratio period_s);
void clock_set_period(struct world_clock *clock, struct ratio period_s);
void clock_set_paused(struct world_clock *clock, bool paused);

/* The first reading at which scene time has reached `time`; NEVER if a pause is in the way. */
flicks clock_time_at(const struct world_clock *clock, flicks time);

/* Move forward to a reading, or to the very moment of a scene time. */
void clock_move_to_clock_time(struct world_clock *clock, flicks clock_time);
void clock_move_to_scene_time(struct world_clock *clock, flicks time);

/* How long so many beats take at the present refresh rate. */
flicks clock_duration_of(const struct world_clock *clock, int64_t subframes);
