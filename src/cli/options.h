/* Parses the command line. The options are listed in option_table.c. */
#pragma once

#include <stdio.h>

#include "display/kms.h"
#include "player/dimmer.h"
#include "player/layout.h"
#include "player/planes/mode.h"
#include "player/pointer.h"
#include "player/variables.h"
#include "scene/calendar_values.h"
#include "scene/document.h"
#include "scene/scene.h"

enum command_flag {
    FOR_RUN = 1,
    FOR_RENDER = 2,
    FOR_CHECK = 4,
    FOR_PROBE = 8,
    FOR_CTL = 16,
    FOR_BENCH = 32,
    FOR_PREVIEW = 64,
    FOR_NEW = 128,
    FOR_ALL = 0xff,
};

typedef ARRAY(const char *) string_array;

typedef ARRAY(struct preset) preset_array;

struct options {
    string_array operands;
    struct arena paths; /* holds FOLDER/scene.ini for operands that are folders */
    bool help, version, error_screen, json, input;
    const char *options_file;
    struct document options_document; /* values from that file point into it */
    struct error options_file_error;  /* the first one, kept for --error-screen */

    struct scene_request scene;
    int hud;          /* -1 to use the scene's setting */
    int rotation;     /* -1 to use the panel's orientation */
    fixed brightness; /* or BRIGHTNESS_UNSET */
    int threads;
    const char *report_path;
    const char *state_path;
    const char *audio;    /* a device or `off`; NULL for the default */
    const char *mix_path; /* what --audio names for `render`, or NULL */
    preset_array presets; /* of --set; their names are owned */

    struct kms_request display;
    enum layout layout;
    enum plane_mode planes;
    struct touch_mounting touch;
    bool cec;
    flicks duration;
    const char *socket_path;

    const char *frame_path;     /* of -o */
    string_array timed_actions; /* of --do */
    const char *events_path;
    int64_t frames;
    flicks start;
    struct date_time now;
    flicks wall_start;  /* `now` in its zone, or NEVER */
    flicks sync_period; /* or 0 */
    const char *at;     /* the time of `ctl --at`, or NULL */
    struct ratio refresh_hz;
    struct size size;
};

/* `arguments` ends with NULL. Call options_finish() also after a failure. */
bool options_parse(struct options *options, char **arguments, const char *command,
                   enum command_flag flag, struct error *error);
void options_finish(struct options *options);

/* Has the effect of --NAME VALUE. The option must exist and take a value. */
bool options_set(struct options *options, const char *name, const char *value, struct error *error);

/* False for `--audio off`. */
bool options_want_sound(const struct options *options);

/* Lists the options that any of these commands take. */
void options_print_help(enum command_flag flags);

/* Prints a summary from a table as plain text. */
void print_without_backticks(const char *text);
