/* Plays a scene on a display: the one loop behind every command that shows frames. */
#pragma once

#include <jansson.h>

#include "display/console.h"
#include "engine/world.h"
#include "player/control_socket.h"
#include "player/notifier.h"
#include "player/output.h"
#include "player/script.h"

/* Takes the results of a script's `status` and `screenshot`. */
struct reply_sink {
    bool (*save_screenshot)(const char *path, const struct surface *frame, struct error *error);
    struct log text;
};

/* For a program with logic of its own. Any may be NULL. They run only inside player_step(). */
struct player_hooks {
    void *context;
    bool (*before_frame)(void *context, int64_t lag); /* true to have the next refresh drawn too */
    bool (*draw)(void *context, struct size scene, struct draw_list *list); /* over the scene */
    bool (*on_key)(void *context, struct key_press press); /* true to keep it from the scene */
    void (*on_timer)(void *context, const char *name);
    /* A scene that was loading in the background is broken. */
    void (*on_load_error)(void *context, const struct error *error);
};

/* The player borrows everything here. Start from player_setup_default(). */
struct player_setup {
    struct scene_request request; /* with which the first scene was loaded */
    struct output_config output;  /* its display and time source are required */
    struct input *input;
    struct console *console;
    struct control_socket *control;
    struct notifier *notifier;
    struct log log;
    int stop_fd, reload_fd; /* each is a signalfd, an eventfd or -1 */

    struct script script;
    struct reply_sink reply_sink;
    struct player_hooks hooks;

    bool kiosk;          /* no default key quits, pauses or switches console */
    int hud;             /* an enum hud_mode, or -1 for the scene's */
    int64_t frame_limit; /* or 0 */
    flicks duration;     /* by the system's clock from the first frame, or NEVER */
};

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

/* Routes input that does not come from the setup's devices. */
void player_dispatch_input(struct player *player, const struct input_report *report);

/* Asks for a frame soon. */
void player_request_frame(struct player *player);

/* Shows an error over the scene, until another scene has loaded. */
void player_show_error(struct player *player, const struct error *error);

struct player_stats {
    struct world_stats world;
    struct render_stats render;
    struct size scene_size;
    const char *path; /* empty for the demo */
    bool is_loading;  /* a scene is loading, or waits to be loaded */
    bool interrupted; /* by a stop signal */
};

struct player_stats player_stats(const struct player *player);

/* NULL if memory ran out. */
json_t *player_report(const struct player *player);
