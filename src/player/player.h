/* Plays a scene on a display: the one loop behind every command that shows frames. */
#pragma once

#include <jansson.h>

#include "engine/world.h"
#include "player/events.h"
#include "player/setup.h"

/* Has no display, and leaves out everything optional. */
struct player_setup player_setup_default(void);

struct player;

/* Takes over the scene, also if it fails. */
struct player *player_create(const struct player_setup *setup, struct scene *scene,
                             struct error *error);
void player_destroy(struct player *player);

/* Plays until a limit, a stop signal or the action `quit`. */
bool player_run(struct player *player, struct error *error);

enum step_result {
    STEP_FAILED,
    STEP_CONTINUE,
    STEP_ENDED, /* another step would start it again */
};

/* One turn of the loop. The next is due at *wake_ns, or when player_fd() is readable. */
enum step_result player_step(struct player *player, int64_t *wake_ns, struct error *error);
int player_fd(const struct player *player);

/* Plays a file, or a scene's text, from now on. If that is broken the old scene stays. */
bool player_load(struct player *player, const char *path, struct bytes text, struct error *error);

/* Runs an action, between steps or from a hook. No event fires, and no hook is called. */
bool player_do(struct player *player, const char *text, struct error *error);

/* As the actions `set` and `get`. The text that is returned lasts until the variable changes. */
bool player_set_variable(struct player *player, const char *name, const char *text,
                         struct error *error);
const char *player_get_variable(const struct player *player, const char *name, struct error *error);

/* For the scenes that start from now on. The store is borrowed. */
void player_set_state_store(struct player *player, struct state_store *store);

/* Returns when the kept variables are on disk. Does nothing if there is no store. */
bool player_save_state(struct player *player, struct error *error);

/* The callback may be NULL. It runs only inside player_step(). */
void player_set_event_callback(struct player *player,
                               void (*callback)(void *context, const struct player_event *event),
                               void *context);

/* Routes input that does not come from the setup's devices. */
void player_dispatch_input(struct player *player, const struct input_report *report);

/*
 * After the last frame, gives the sound sink the rest of the mix. If `plays_on`, the scene first
 * runs up to that time, with no lines of events and no state file.
 */
bool player_complete_sound(struct player *player, flicks end_time, bool plays_on,
                           struct error *error);

/* Asks for a frame soon. */
void player_request_frame(struct player *player);

/* Shows an error over the scene, until another scene has loaded. */
void player_show_error(struct player *player, const struct error *error);

struct player_stats {
    struct world_stats world;
    struct render_stats render;
    struct size scene_size;
    const char *path; /* empty for the demo */
    size_t variables;
    size_t script_entries_taken;
    bool is_loading;  /* a scene or a text is being prepared, or waits for that */
    bool interrupted; /* by a stop signal */
};

struct player_stats player_stats(const struct player *player);

/* NULL if memory ran out. */
json_t *player_report(const struct player *player);
