/* Everything that we hold of one card: its descriptor, a route to a screen, and the buffers. */
#pragma once

#include "display/commit.h"
#include "display/dumb_buffer.h"
#include "display/kms_probe.h"
#include "display/refresh_clock.h"

struct kms_output {
    int fd; /* -1 with no card */
    struct display_info info;
    struct kms_pipe pipe;
    struct committer *committer;
    struct dumb_buffer buffers[MAX_SURFACES];
    int buffer_count;
    bool enabled; /* we have set a mode, so there is something to put back */

    bool flipped; /* where the event handler leaves its news */
    struct vblank flip;
};

/* Three steps take a screen, and leave it as it is: become master of a card, find a route to what
 * the survey chose on it, and make buffers in a kms_request's format. Finish it either way. */
bool kms_output_open(struct kms_output *output, const char *path, struct error *error);
bool kms_output_set_pipe(struct kms_output *output, const struct kms_probe *probe,
                         struct error *error);
bool kms_output_prepare(struct kms_output *output, int wanted_format, struct error *error);

/* Powers the screen down and undoes all but the first step. Safe after any of them. */
void kms_output_disable(struct kms_output *output);

/* Whether the card is still there, and still ours. */
bool kms_output_has_card(const struct kms_output *output);

bool kms_output_matches_probe(const struct kms_output *output, const struct kms_probe *probe);

/* Whether the driver asks for the mode to be set again. */
bool kms_output_link_is_bad(const struct kms_output *output);

/* Gives the screen back as it was. */
void kms_output_finish(struct kms_output *output);

/* Blocks until the buffer is on screen. 0 or a negative errno. */
int kms_output_modeset(struct kms_output *output, int buffer);

/* 0 if an event will follow, FLIP_IMMEDIATE, or a negative errno. */
int kms_output_flip(struct kms_output *output, int buffer, const struct damage *damage);

/* Reads the card's events without blocking. True, with its vblank, if a flip has completed. */
bool kms_output_read_flip(struct kms_output *output, struct vblank *flip);

/* The latest vblank. 0, -EOPNOTSUPP if the driver has none, or another negative errno. */
int kms_output_last_vblank(const struct kms_output *output, struct vblank *vblank);
