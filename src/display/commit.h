/* Puts framebuffers on a pipe, through atomic commits or through the legacy calls. */
#pragma once

#include "display/kms_pipe.h"
#include "display/scanout.h"

/* A result of flip(): the frame is already on screen, and no event will follow. */
#define FLIP_IMMEDIATE 1

/* The functions return 0 or a negative errno. One that fails has changed nothing. */
struct committer {
    /* Sets the mode, and returns when the scanout is on screen. */
    int (*modeset)(struct committer *committer, const struct scanout *scanout);
    /* Starts a flip, whose event will carry `user_data`. The damage is the primary plane's. It has
     * at least one rectangle, or is NULL for the whole picture. */
    int (*flip)(struct committer *committer, const struct scanout *scanout,
                const struct damage *damage, void *user_data);
    void (*destroy)(struct committer *committer);

    /* If there are none, every scanout must be plain, and the functions below must not be used. */
    struct plane_set planes;
    /* Asks whether a modeset, or else a flip, would succeed. */
    int (*test)(struct committer *committer, const struct scanout *scanout, bool as_modeset);
    /* Undoes what the legacy calls cannot, and blocks until that is done: if the last scanout was
     * not plain, puts `framebuffer` alone on the pipe. Without `visible`, the same commit darkens
     * the screen. */
    int (*reset_planes)(struct committer *committer, uint32_t framebuffer, bool visible);
};

/* Returns NULL if the driver has no atomic commits or memory ran out. The pipe must outlive it. */
struct committer *atomic_committer_create(struct kms_pipe *pipe);

/* Returns NULL if memory ran out. The pipe must outlive it. */
struct committer *legacy_committer_create(struct kms_pipe *pipe);
