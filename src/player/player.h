/* Plays a scene on a display: the one loop behind every command that shows frames. */
#pragma once

#include <jansson.h>

#include "display/console.h"
#include "display/display.h"
#include "engine/world.h"
#include "input/input.h"
#include "player/control_socket.h"
#include "player/notifier.h"
#include "player/pointer.h"
#include "player/script.h"
#include "render/renderer.h"

/* Takes what `screenshot` and `status` give a script. */
struct reply_sink {
    bool (*save_screenshot)(const char *path, const struct surface *frame, struct error *error);
    struct log answers;
};

/* For a program with logic of its own. Any may be NULL. */
struct player_hooks {
    void *context;
    bool (*before_frame)(void *context, int64_t lag); /* true to have every frame drawn */
    bool (*draw)(void *context, struct size scene, struct draw_list *list); /* over the scene */
    bool (*take_press)(void *context, struct key_press press);              /* true to keep it */
    void (*note_timer)(void *context, const char *name);
    /* A scene that was loading beside the show has turned out to be broken. */
    void (*note_mistake)(void *context, const struct error *mistake);
};

/* The player borrows everything here. What it can do without is NULL, zero or -1. */
struct player_setup {
    struct scene_request request; /* by which the scene was loaded, and is loaded again */
    struct display *display;
    struct input *input;
    struct console *console;
    struct control_socket *control;
    struct notifier *notifier;
    struct log log;
    int stop_fd, reload_fd; /* each is read, and obeyed, when it is readable */

    struct script script;
    struct reply_sink reply_sink;
    struct player_hooks hooks;

    bool kiosk;   /* no default key quits, pauses or switches console */
    int hud;      /* an enum hud_mode, or -1 for the scene's */
    int rotation; /* clockwise degrees, or -1 for the display's own */
    struct touch_mounting touch;
    int threads;
    const char *cpu; /* as in struct render_setup */
    flicks start;
    int64_t frame_limit;
    flicks duration; /* by the wall clock from the first frame, or NEVER */
};

/* With no display yet, and nothing else that it can do without. */
struct player_setup player_setup_default(void);

struct player;

/* Takes over the scene, also if it fails. */
struct player *player_create(const struct player_setup *setup, struct scene *scene,
                             struct error *error);
void player_destroy(struct player *player);

/* Plays until a limit, a stop or the action `quit`. */
bool player_run(struct player *player, struct error *error);

enum step_result {
    STEP_FAILED,
    STEP_GO_ON,
    STEP_ENDED, /* another step would start it again */
};

/* One turn of the loop, which never waits. The next is due at *wake_ns, or when player_fd() is
 * readable. */
enum step_result player_step(struct player *player, int64_t *wake_ns, struct error *error);
int player_fd(const struct player *player);

/* Plays a file, or some text, from now on. If that is broken the old scene stays. */
bool player_load(struct player *player, const char *path, struct bytes text, struct error *error);
bool player_do(struct player *player, const char *action, struct error *error);
void player_take_input(struct player *player, const struct input_report *report);

/* Asks for a frame soon. */
void player_request_frame(struct player *player);

/* Puts it on the screen, until another scene has loaded. */
void player_show_error(struct player *player, const struct error *error);

struct player_stats {
    struct world_stats world;
    struct render_stats render;
    struct size scene_size;
    const char *path; /* empty for the demo */
    bool interrupted; /* by the stop descriptor */
};

struct player_stats player_stats(const struct player *player);

/* NULL if memory ran out. */
json_t *player_report(const struct player *player);

/* The size of a display to one who looks at it, or DEFAULT_SCREEN while it has none. */
struct size player_screen_size(const struct display *display, int rotation);
