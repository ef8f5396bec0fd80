/* An open card, the pipe to one of its screens, and the buffers for that screen. */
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
    bool enabled; /* a mode was set, so the saved state must be restored */

    bool flipped; /* set by the page flip handler, with `flip` */
    struct vblank flip;
};

/* Call these three in order. They become master of a card, find a pipe to the probe's chosen
 * connector, and create buffers in a kms_request's format. None changes the screen. Call
 * kms_output_finish() even if one fails. */
bool kms_output_open(struct kms_output *output, const char *path, struct error *error);
bool kms_output_set_pipe(struct kms_output *output, const struct kms_probe *probe,
                         struct error *error);
bool kms_output_prepare(struct kms_output *output, int wanted_format, struct error *error);

/* Powers the screen down and frees the pipe and buffers. The card stays open. */
void kms_output_disable(struct kms_output *output);

/* Whether the card still exists and this descriptor is still its master. */
bool kms_output_has_card(const struct kms_output *output);

bool kms_output_matches_probe(const struct kms_output *output, const struct kms_probe *probe);

/* Whether the driver asks for the mode to be set again. */
bool kms_output_link_is_bad(const struct kms_output *output);

/* Restores what the screen showed before, and closes the card. */
void kms_output_finish(struct kms_output *output);

/* Blocks until the buffer is on screen. Returns 0 or a negative errno. */
int kms_output_modeset(struct kms_output *output, int buffer);

/* Returns 0 if an event will follow, FLIP_IMMEDIATE, or a negative errno. */
int kms_output_flip(struct kms_output *output, int buffer, const struct damage *damage);

/* Reads the card's events without blocking. Returns true and sets *flip if a flip has completed. */
bool kms_output_read_flip(struct kms_output *output, struct vblank *flip);

/* Reads the latest vblank. Returns 0, -EOPNOTSUPP if the driver has none, or another errno. */
int kms_output_last_vblank(const struct kms_output *output, struct vblank *vblank);
