/* The pipe to one screen of a card, and the buffers for that screen. */
#pragma once

#include "display/background_call.h"
#include "display/commit.h"
#include "display/dumb_buffer.h"
#include "display/kms_probe.h"
#include "display/shared_card.h"

struct kms_output {
    struct shared_card *card;
    struct card_user *user;
    int fd; /* the card's, or -1 while this output has not joined it */
    struct display_info info;
    struct kms_pipe pipe;
    struct committer *committer;
    struct dumb_buffer buffers[MAX_SURFACES];
    int buffer_count;
    struct plane_buffers plane_buffers;
    bool enabled; /* a mode was set on the pipe */

    bool restarting; /* see kms_output_begin_restart() */
    struct scanout restart_scanout;
    struct background_call restart;
};

/* Call these three in order. They join the card, find a pipe to the probe's chosen
 * connector, and create buffers in a kms_request's format. None changes the screen. Call
 * kms_output_finish() even if one fails. */
bool kms_output_open(struct kms_output *output, const char *path, struct error *error);
bool kms_output_set_pipe(struct kms_output *output, const struct kms_probe *probe,
                         struct error *error);
bool kms_output_prepare(struct kms_output *output, int wanted_format, struct error *error);

/* Powers the screen down, with those that no output uses, and frees the pipe and buffers. The card
 * stays open. */
void kms_output_disable(struct kms_output *output);

bool kms_output_matches_probe(const struct kms_output *output, const struct kms_probe *probe);

/* Whether the driver asks for the mode to be set again. */
bool kms_output_link_is_bad(const struct kms_output *output);

/* Leaves the card. The last output restores what its screens showed before; others go dark. */
void kms_output_finish(struct kms_output *output);

/* Switches the card's unused CRTCs off, sets the mode, and blocks until the frame is on screen.
 * Returns 0 or a negative errno. */
int kms_output_modeset(struct kms_output *output, const struct queued_frame *frame);

/*
 * Switches a stuck CRTC off and on again, showing `frame`. Setting the same mode alone would reset
 * nothing: the kernel sees no change.
 *
 * This runs on another thread, because it can block for over 40 s. The kernel refuses non-blocking
 * commits behind a flip that never completes, and a blocking one waits 10 s each for the CRTC, the
 * connector, the plane and its own flip. It holds the card's locks meanwhile, so until the restart
 * has ended call only kms_output_read_flip(), kms_output_end_restart() and kms_output_finish(), on
 * any output of the card.
 */
void kms_output_begin_restart(struct kms_output *output, const struct queued_frame *frame);

/* Returns -EINPROGRESS if the restart is still running, unless `wait` is set. Otherwise ends it and
 * returns 0, or a negative errno with the screen left off. */
int kms_output_end_restart(struct kms_output *output, bool wait);

/* Returns 0 if an event will follow, FLIP_IMMEDIATE, or a negative errno. */
int kms_output_flip(struct kms_output *output, const struct queued_frame *frame);

/* Whether the driver would show the layout next. */
bool kms_output_test(struct kms_output *output, const struct plane_layout *layout);

/* Reads the card's events without blocking. Returns true and sets *flip if a flip has completed. */
bool kms_output_read_flip(struct kms_output *output, struct vblank *flip);

/* Reads the latest vblank. Returns 0, -EOPNOTSUPP if the driver has none, or another errno. */
int kms_output_last_vblank(const struct kms_output *output, struct vblank *vblank);
