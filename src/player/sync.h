/*
 * Keeps a player in step with the system's clock, for --sync.
 *
 *   Unix time   ----|---------------|---------------|----   multiples of the period
 *   scenes          first..second...first..second...first
 *                          ^ a player that starts here runs the events since the last multiple
 *
 * The player's clock is steered so that its offset from the wall clock stays the same. Only a
 * step that the scene cannot follow changes that offset, and the player then joins again.
 */
#pragma once

#include "player/switcher.h"
#include "player/wall_clock.h"

/* All zeros is a player that is not synchronized. The functions here accept that. */
struct sync {
    flicks period;
    flicks largest_slew; /* a larger error is corrected at once; NEVER leaves the clock alone */
    int64_t steered_ns;  /* when the clock was last steered */

    /* These are clock times. */
    flicks period_end;
    flicks joined_at;  /* what happens before this is the past, which is not heard or reported */
    flicks held_until; /* after a small step back, the scene waits for the clock to reach this */

    bool is_behind;     /* no frame is shown until the scene has reached one's time */
    bool needs_content; /* on reaching the present, it waits for its pictures and videos */
    flicks clock_error; /* how far the clock is ahead of the system's */
    flicks scene_lag;   /* how far the scene is behind the clock */
};

/* Moves the start of the first scene back to that of the period that holds clock time 0. */
void sync_init(struct sync *sync, flicks period, const struct wall_clock *wall,
               const struct time_source *source, struct switcher *switcher);

/* Compares the output's clock with the system's, and corrects it. Call it before each frame. */
void sync_steer(struct sync *sync, struct wall_clock *wall, struct output *output,
                struct switcher *switcher);

/* Has the first scene start afresh, at the start of the period that holds this clock time. */
void sync_restart(struct sync *sync, flicks clock_time, const struct wall_clock *wall,
                  struct switcher *switcher);

/* Shows no more frames until the scene has caught up, and has its content. */
void sync_fall_behind(struct sync *sync);

/* The clock time at which the period ends, or NEVER. */
static inline flicks sync_period_end(const struct sync *sync)
{
    return sync->period ? sync->period_end : NEVER;
}

static inline bool sync_is_past(const struct sync *sync, flicks clock_time)
{
    return sync->period && clock_time < sync->joined_at;
}

/* How far the scene is ahead of the system's clock. */
static inline flicks sync_offset(const struct sync *sync)
{
    return sync->clock_error - sync->scene_lag;
}
