/* Plays a scene on a display: the one loop behind every command that shows frames. */
#pragma once

#include <jansson.h>

#include "display/console.h"
#include "display/display.h"
#include "engine/world.h"
#include "input/input.h"
#include "player/notifier.h"
#include "player/pointer.h"
#include "player/remote.h"
#include "player/script.h"
#include "render/renderer.h"

/* Takes what `screenshot` and `status` give a script. */
struct audience {
    bool (*take_picture)(const char *path, const struct surface *frame, struct error *error);
    struct log answers;
};

/* The player borrows everything here. What it can do without is NULL, zero or -1. */
struct player_setup {
    struct scene_request request; /* by which the scene was loaded, and is loaded again */
    struct display *display;
    struct input *input;
    struct console *console;
    struct remote *remote;
    struct notifier *notifier;
    struct log log;
    int stop_fd, reload_fd; /* each is read, and obeyed, when it is readable */

    struct script script;
    struct audience audience;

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

struct player;

/* Takes over the scene, also if it fails. */
struct player *player_create(const struct player_setup *setup, struct scene *scene,
                             struct error *error);
void player_destroy(struct player *player);

/* Plays until a limit, a stop or the action `quit`. */
bool player_run(struct player *player, struct error *error);

/* Puts it on the screen, until another scene has loaded. */
void player_show_error(struct player *player, const struct error *error);

struct player_facts {
    struct world_facts world;
    struct render_facts render;
    bool interrupted; /* by the stop descriptor */
};

struct player_facts player_facts(const struct player *player);

/* NULL if memory ran out. */
json_t *player_report(const struct player *player);

/* The size of a display to one who looks at it, or DEFAULT_SCREEN while it has none. */
struct size player_screen_size(const struct display *display, int rotation);
