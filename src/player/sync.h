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

/* Only sync.c uses the members. */
struct sync {
    flicks period; /* 0 without --sync */
    const struct time_source *source;
    struct wall_clock *wall;
    struct output *output;
    struct switcher *switcher;

    flicks largest_slew; /* a larger error is corrected at once; NEVER leaves the clock alone */
    int64_t steered_ns;  /* when the clock was last steered */

    /* These are clock times. */
    flicks period_end;
    flicks joined_at;
    flicks held_until; /* after a small step back, the scene waits for the clock to reach this */

    bool is_behind, needs_content;
    flicks clock_error; /* how far the clock is ahead of the system's */
    flicks scene_lag;   /* how far the scene is behind the clock */
};

/*
 * Moves the start of the first scene back to that of the period that holds clock time 0. The
 * pointers are borrowed. With a period of 0 the sync is off: it changes nothing, and never waits.
 */
void sync_init(struct sync *sync, flicks period, const struct time_source *source,
               struct wall_clock *wall, struct output *output, struct switcher *switcher);

/* Compares the output's clock with the system's, and corrects it. Call it before each frame. */
void sync_steer(struct sync *sync);

/* Has the first scene start afresh. Call it when the scene has reached the period's end. */
void sync_start_next_period(struct sync *sync, flicks clock_time);

/* Call it when a scene has replaced one that had reached this clock time. */
void sync_note_new_scene(struct sync *sync, flicks reached);

/* Call it after each attempt to move the scene to a clock time, which may be that of a frame. */
void sync_note_progress(struct sync *sync, flicks clock_time, bool has_arrived, bool is_frame);

bool sync_is_on(const struct sync *sync);

/* The clock time at which the period ends, or NEVER. */
flicks sync_period_end(const struct sync *sync);

/* What happens before this clock time is the past, which is not heard or reported. */
flicks sync_joined_at(const struct sync *sync);

/* Whether the playing scene is still going through the past. */
bool sync_is_in_past(const struct sync *sync);

/* Whether time stands still until a scene has loaded. */
bool sync_waits_for_scene(const struct sync *sync);

/* Whether frames wait for a scene or a slide from a worker thread, which will wake the player. */
bool sync_waits_for_worker(const struct sync *sync);

/* True from a jump or a load until the scene has reached a frame's time. No frame is shown. */
bool sync_is_behind(const struct sync *sync);

/* Whether the scene has yet to reach the present, and wait there for its pictures and videos. */
bool sync_needs_content(const struct sync *sync);

/* How far the scene is ahead of the system's clock. */
flicks sync_offset(const struct sync *sync);
