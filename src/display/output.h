/* Everything that we hold of one card: its descriptor, a route to a screen, and the buffers. */
#pragma once

#include "display/commit.h"
#include "display/dumb_buffer.h"
#include "display/refresh_clock.h"
#include "display/survey.h"

struct output {
    int fd;
    struct route route;
    struct committer *committer;
    struct dumb_buffer buffers[MAX_SURFACES];
    int buffer_count;
    bool lit; /* we have set a mode, so there is something to put back */

    bool flipped; /* where the event handler leaves its news */
    struct vblank flip;
};

/* Takes what the survey chose, and leaves the screen as it is. Finish the output either way. */
bool output_init(struct output *output, const struct survey *survey, const struct log *log,
                 struct error *error);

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
