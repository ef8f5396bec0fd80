/* Moves the playing scene through time, and stops at each moment at which something else is due. */
#pragma once

#include "player/preloader.h"
#include "player/timed_actions.h"

/* The owner sets the pointers, which are borrowed. The rest starts as zeros. */
struct timeline {
    const struct player_setup *setup;
    struct output *output;
    struct switcher *switcher;
    struct keymap *keymap;
    struct stop *stop;
    struct soundtrack *soundtrack; /* or NULL */
    struct wall_clock *wall_clock;
    struct sync *sync;
    struct action_runner *runner;
    struct timed_actions *timed_actions;
    const struct preloader *preloader;
    flicks planned_due; /* timeline_next_due() as the last frame knew it */
};

/*
 * Moves the scene to a clock time. Effects, script entries and changes of scene on the way happen
 * at their own times. If `may_start`, a newly loaded scene gets that time as its start time. It
 * returns early if the time source's budget is spent, or the player is halted.
 */
bool timeline_advance(struct timeline *timeline, flicks clock_time, bool may_start,
                      struct error *error);

/* Moves the scene to the present. A new scene waits for its first frame, if it will have one. */
bool timeline_catch_up(struct timeline *timeline, struct error *error);

/* The clock time of the next thing to do that is no event of the scene, or NEVER. */
flicks timeline_next_due(const struct timeline *timeline);

/* The same, for a new frame. If the time later moves closer, another frame is requested. */
flicks timeline_plan_next_due(struct timeline *timeline);

/*
 * A sound device needs its samples before their time. So while one plays, this runs the events that
 * are nearly due, unless a frame may come first. *wake_ns gets the time at which to call it again.
 */
bool timeline_run_ahead(struct timeline *timeline, int64_t *wake_ns, struct error *error);
