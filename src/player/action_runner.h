/* Runs actions and effects at the playing scene's present time, and sends its events. */
#pragma once

#include "player/effects.h"
#include "player/events.h"
#include "player/frame_builder.h"

/* The owner sets the pointers, which are borrowed. The rest starts as zeros. */
struct action_runner {
    const struct player_setup *setup;
    struct output *output;
    struct switcher *switcher;
    struct keymap *keymap;
    struct stop *stop;
    struct soundtrack *soundtrack; /* or NULL */
    struct brightness *brightness;
    const struct sync *sync;
    struct frame_builder *frame_builder;
    const struct event_listeners *listeners;
    struct past_settings past;
};

/* Waits until the scene's fonts are free, and with the stepped time source for all content. */
void action_runner_wait_for_content(struct action_runner *runner);

/* Parses a caller's action for the playing scene. It waits for the fonts only if it needs them. */
bool action_runner_parse(struct action_runner *runner, const char *text, struct action *action,
                         struct error *error);

/* Runs an action or an effect now. The caller delivers the result. */
bool action_runner_run(struct action_runner *runner, const struct action *action,
                       enum request_origin origin, struct effect_result *result,
                       struct error *error);

/* Runs an action of the script or the library. Its result goes to the setup's reply sink. */
bool action_runner_run_for_caller(struct action_runner *runner, const struct action *action,
                                  struct error *error);

/* Has the world queue events only while somebody listens. Call it when that may have changed. */
void action_runner_update_listeners(struct action_runner *runner);

/* Empties the world's effect queue. */
void action_runner_run_effects(struct action_runner *runner, enum request_origin origin);

/* Tells the listeners, unless it is an `emit` of the past. */
void action_runner_send_event(struct action_runner *runner, struct player_event event);

/* Once the scene has left the past, carries out what that asked of the screen. */
void action_runner_apply_past_settings(struct action_runner *runner);
