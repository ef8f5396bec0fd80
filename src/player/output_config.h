/* The displays of a player, and how it draws on them. */
#pragma once

#include "display/kms.h"
#include "player/layout.h"
#include "player/planes/mode.h"
#include "player/pointer.h"
#include "player/time_source.h"

struct output_config {
    struct display *display;    /* the first; borrowed */
    struct display_list others; /* those after it, if there are several; borrowed */
    enum layout layout;
    const struct time_source *time_source;
    int rotation;     /* of each screen: clockwise degrees, or -1 for the display's own */
    struct rect part; /* as in struct renderer_config */
    struct touch_mounting touch;
    enum plane_mode planes;
    int threads;
    const char *cpu;   /* as in struct renderer_config */
    flicks start_time; /* the clock time of the first frame */
};

/* Sets or gets the first display and the others as one list. */
void output_config_set_displays(struct output_config *config, const struct display_list *displays);
struct display_list output_config_displays(const struct output_config *config);

/* For each display, how to draw at its present place in the layout. The scene is left empty. */
void output_config_arrange(const struct output_config *config,
                           struct renderer_config renderings[MAX_DISPLAYS]);

/* The size of the layout as a viewer sees it, or DEFAULT_SCREEN if there has never been a screen.
 */
struct size output_screen_size(const struct output_config *config);
