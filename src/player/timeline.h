/* Moves the playing scene through time, and runs actions and effects at their moments. */
#pragma once

#include "player/agenda.h"
#include "player/effects.h"
#include "player/events.h"
#include "player/keymap.h"
#include "player/setup.h"
#include "player/stop.h"
#include "player/wall_clock.h"

/* The owner sets the pointers, which are borrowed, the script, the wall clock, the sync and the
 * listeners. The rest starts as zeros. */
struct timeline {
    const struct player_setup *setup;
    struct output *output;
    struct switcher *switcher;
    struct keymap *keymap;
    struct stop *stop;
    struct soundtrack *soundtrack; /* or NULL */
    struct brightness *brightness;
    struct script script;
    struct wall_clock wall_clock;
    struct sync sync;
    struct past_settings past;
    struct event_listeners listeners;
    struct agenda agenda;
    flicks planned_due;                 /* timeline_next_due() as the last frame knew it */
    struct draw_list lists[MAX_SCENES]; /* for playback_stack_draw() */
};

void timeline_finish(struct timeline *timeline);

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

/*
 * A sound device needs its samples before their time. So while one plays, this runs the events that
 * are nearly due, unless a frame may come first. *wake_ns gets the time at which to call it again.
 */
bool timeline_run_ahead(struct timeline *timeline, int64_t *wake_ns, struct error *error);

/* Parses a caller's action for the playing scene. It waits for the fonts only if it needs them. */
bool timeline_parse_action(struct timeline *timeline, const char *text, struct action *action,
                           struct error *error);

/* Refuses what a remote action may not do, and makes its path start from the scene's folder. */
bool timeline_confine_action(struct timeline *timeline, struct action *action, struct error *error);

/* Runs an action or an effect now. The caller delivers the result. */
bool timeline_run_action(struct timeline *timeline, const struct action *action,
                         enum request_origin origin, struct effect_result *result,
                         struct error *error);

/* Runs an action of the script or the library. Its result goes to the setup's reply sink. */
bool timeline_run_caller_action(struct timeline *timeline, const struct action *action,
                                struct error *error);

/* Has the world queue events only while somebody listens. Call it when that may have changed. */
void timeline_update_listeners(struct timeline *timeline);

/* Empties the world's effect queue. */
void timeline_run_effects(struct timeline *timeline, enum request_origin origin);

/*
 * The scene as it is now, for the frame that has begun. The content is valid until the next call
 * here. A screenshot waits until its texts are drawn, and a frame only briefly.
 */
bool timeline_describe_frame(struct timeline *timeline, struct frame_content *content,
                             struct error *error);
bool timeline_take_screenshot(struct timeline *timeline, struct screenshot *screenshot,
                              struct error *error);
