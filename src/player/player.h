/* Plays a scene on a display: the one loop behind every command that shows frames. */
#pragma once

#include <jansson.h>

#include "display/console.h"
#include "display/display.h"
#include "input/input.h"
#include "player/script.h"

/* The player borrows everything here. */
struct player_setup {
    const struct scene *scene;
    struct display *display;
    struct input *input;     /* or NULL */
    struct console *console; /* or NULL; muted while a keyboard is being read */
    struct log log;
    struct script script;
    struct log answers; /* to the script's questions */
    int stop_fd;        /* the player stops once this is readable; or -1 */

    int hud;         /* an enum hud_mode, or -1 for the scene's */
    const char *cpu; /* as in struct render_setup */
    flicks start;
    int64_t frame_limit; /* or 0 */
    flicks duration;     /* by the wall clock from the first frame, or NEVER */
};

struct player;

struct player *player_create(const struct player_setup *setup, struct error *error);
void player_destroy(struct player *player);

/* Plays until a limit, a stop or the action `quit`. */
bool player_run(struct player *player, struct error *error);

/* NULL if memory ran out. */
json_t *player_report(const struct player *player);
