/*
 * A world's three measures of time.
 *
 *   clock time  0----1----2----3----4----5----6   given by the player; used by idle timers
 *                         |  paused |
 *   scene time  0----1----2         2----3----4   clock time, scaled and without pauses
 *   subframes   |''''|''''|         |''|''|''|''  refreshes in scene time, for px/frame speeds
 *                                   ^ the refresh rate went up
 *
 * Each is a linear function of the one above, computed from the last point at which its rate
 * changed. Nothing is summed frame by frame, so nothing drifts.
 */
#pragma once

#include <stdbool.h>

#include "base/flicks.h"
#include "base/integer.h"

/* Fine enough for a sprite that is added between two refreshes. Coarse enough that rounding to a
 * subframe removes the error of up to one flick in a refresh's time. */
#define SUBFRAMES_PER_REFRESH 70560

/* The shortest sprite life and timer interval, so that a cycle of events cannot stop the clock. */
#define SHORTEST_INTERVAL FLICKS_PER_MS

struct instant {
    flicks time;
    int64_t subframes;
};

struct world_clock {
    flicks clock_time;
    struct instant now;
    bool paused;

    struct ratio scale; /* scene time per clock time */
    flicks scale_from_clock_time, scale_from_time;
    struct ratio subframe_rate; /* subframes per flick of scene time */
    struct instant subframe_rate_from;
};

void clock_init(struct world_clock *clock, struct ratio scale, struct ratio period_s);
void clock_set_period(struct world_clock *clock, struct ratio period_s);
void clock_set_paused(struct world_clock *clock, bool paused);

static inline struct instant clock_elapsed_since(const struct world_clock *clock,
                                                 struct instant then)
{
    return (struct instant){clock->now.time - then.time, clock->now.subframes - then.subframes};
}

/* The first clock time at which scene time reaches `time`; NEVER if a pause prevents that. */
flicks clock_time_at(const struct world_clock *clock, flicks time);

/* These move the clock forward, to a clock time or exactly to a scene time. */
void clock_move_to_clock_time(struct world_clock *clock, flicks clock_time);
void clock_move_to_scene_time(struct world_clock *clock, flicks time);

/* The scene time that a number of subframes takes at the present refresh rate. */
flicks clock_duration_of(const struct world_clock *clock, int64_t subframes);
