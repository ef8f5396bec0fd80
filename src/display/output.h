/* Everything that we hold of one card: its descriptor, a route to a screen, and the buffers. */
#pragma once

#include "display/commit.h"
#include "display/dumb_buffer.h"
#include "display/refresh_clock.h"
#include "display/survey.h"

struct output {
    int fd; /* -1 with no card */
    struct display_info info;
    struct route route;
    struct committer *committer;
    struct dumb_buffer buffers[MAX_SURFACES];
    int buffer_count;
    bool lit; /* we have set a mode, so there is something to put back */

    bool flipped; /* where the event handler leaves its news */
    struct vblank flip;
};

/* Three steps take a screen, and leave it as it is: become master of a card, find a route to what
 * the survey chose on it, and make buffers in a kms_request's format. Finish it either way. */
bool output_open(struct output *output, const char *path, struct error *error);
bool output_route(struct output *output, const struct survey *survey, struct error *error);
bool output_equip(struct output *output, int wanted_format, struct error *error);

/* Powers the screen down and undoes all but the first step. Safe after any of them. */
void output_switch_off(struct output *output);

/* Whether the card is still there, and still ours. */
bool output_has_card(const struct output *output);

bool output_is_choice_of(const struct output *output, const struct survey *survey);

/* Whether the driver asks for the mode to be set again. */
bool output_link_is_bad(const struct output *output);

/* Gives the screen back as it was. */
void output_finish(struct output *output);

/* Blocks until the buffer is on screen. 0 or a negative errno. */
int output_modeset(struct output *output, int buffer);

/* 0 if an event will follow, FLIP_DONE, or a negative errno. */
int output_flip(struct output *output, int buffer, const struct damage *damage);

/* Reads the card's events without blocking. True, with its vblank, if a flip has completed. */
bool output_take_flip(struct output *output, struct vblank *flip);

/* The latest vblank. 0, -EOPNOTSUPP if the driver has none, or another negative errno. */
int output_last_vblank(const struct output *output, struct vblank *vblank);
