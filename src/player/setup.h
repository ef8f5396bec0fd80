/* What the caller gives a player. */
#pragma once

#include "display/console.h"
#include "player/control_socket.h"
#include "player/notifier.h"
#include "player/output.h"
#include "player/script.h"
#include "player/sound_target.h"
#include "player/variables.h"

/* Takes the results of a script's `status` and `screenshot`. */
struct reply_sink {
    bool (*save_screenshot)(const char *path, const struct surface *frame, struct error *error);
    struct log text;
};

/* For a program with logic of its own. Any may be NULL. They run only inside player_step(). */
struct player_hooks {
    void *context;
    bool (*before_frame)(void *context, int64_t lag); /* true to have the next refresh drawn too */
    /* Draws over the scene, and is given the scene's size and filter. */
    bool (*draw)(void *context, struct size scene, enum filter filter, struct draw_list *list);
    bool (*on_key)(void *context, struct key_press press); /* true to keep it from the scene */
    bool (*on_touch)(void *context, enum touch_phase phase, struct point at); /* likewise */
    void (*on_timer)(void *context, const char *name);
    /* A scene that was loading in the background is broken. */
    void (*on_load_error)(void *context, const struct error *error);
};

/* The player borrows everything here. Start from player_setup_default(). */
struct player_setup {
    struct scene_request request; /* with which the first scene was loaded */
    struct output_config output;  /* its display and time source are required */
    struct sound_config sound;    /* used if the request has `plays_sound` */
    struct input *input;
    struct console *console;
    struct control_socket *control;
    struct notifier *notifier;
    struct log log;
    int stop_fd, reload_fd; /* each is a signalfd, an eventfd or -1 */

    struct script script;
    struct reply_sink reply_sink;
    struct log event_lines; /* gets a line of JSON for each event */
    struct player_hooks hooks;
    struct variable_config variables;

    const char *backlight_folder; /* the kernel's, unless a test has its own */
    fixed brightness;             /* at the start, or BRIGHTNESS_UNSET */

    bool kiosk;          /* no default key quits, pauses or switches console */
    int hud;             /* an enum hud_mode, or -1 for the scene's */
    int64_t frame_limit; /* or 0 */
    flicks duration;     /* by the system's clock from the first frame, or NEVER */
    flicks wall_start;   /* the wall time at clock time 0, since 1970; NEVER for the system's */
    flicks sync_period;  /* of --sync, or 0 */
    bool is_preview;     /* its time source is stepped, but it is stepped in real time */
};
