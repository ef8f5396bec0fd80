/* Effects: the actions that reach outside the world, such as `scene`, `blank` and `quit`. */
#pragma once

#include <jansson.h>

#include "player/brightness.h"
#include "player/keymap.h"
#include "player/past_settings.h"
#include "player/soundtrack.h"
#include "player/sync.h"

/* What an effect may act on. */
struct effect_context {
    struct output *output;
    struct switcher *switcher;
    enum request_origin origin;
    struct keymap *keymap;
    struct soundtrack *soundtrack;
    struct input *input; /* or NULL */
    struct brightness *brightness;
    const struct sync *sync;
    struct past_settings *past; /* NULL unless the action was due before the player joined */
};

/* What an effect leaves for the player to do. It starts as all zeros. */
struct effect_result {
    bool quit;
    uint64_t request_id;   /* of a scene that it asked for */
    json_t *reply;         /* for the caller */
    bool wants_screenshot; /* for the caller; the action's path names the file */
    bool wants_events;     /* the client becomes a watcher */
};

struct effect_type {
    struct action_type action; /* with no `run` */
    bool (*run)(const struct effect_context *context, const struct action *action,
                struct effect_result *result, struct error *error);
};

/* For struct scene_request. It ends with NULL. */
extern const struct action_type *const effect_types[];

/* The action's type must be one of effect_types. */
bool effect_run(const struct effect_context *context, const struct action *action,
                struct effect_result *result, struct error *error);
