/* Puts a framebuffer on a pipe, through atomic commits or through the legacy calls. */
#pragma once

#include "base/surface.h"
#include "display/kms_pipe.h"

/* A result of flip(): the frame is already on screen, and no event will follow. */
#define FLIP_IMMEDIATE 1

/* The functions return 0 or a negative errno. */
struct committer {
    /* Sets the mode, and returns when the framebuffer is on screen. */
    int (*modeset)(struct committer *committer, uint32_t framebuffer);
    /* Starts a flip, whose event will carry `user_data`. The damage has at least one rectangle. */
    int (*flip)(struct committer *committer, uint32_t framebuffer, const struct damage *damage,
                void *user_data);
    void (*destroy)(struct committer *committer);
};

/* Returns NULL if the driver has no atomic commits or memory ran out. The pipe must outlive it. */
struct committer *atomic_committer_create(struct kms_pipe *pipe);

/* Returns NULL if memory ran out. The pipe must outlive it. */
struct committer *legacy_committer_create(struct kms_pipe *pipe);
