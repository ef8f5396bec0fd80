/* The two ways to put a framebuffer on a route: atomic commits, and the calls from before them. */
#pragma once

#include "base/surface.h"
#include "display/kms_pipe.h"

/* From flip(): the frame is on screen already, and no event will come. */
#define FLIP_IMMEDIATE 1

/* The functions give 0 or a negative errno. */
struct committer {
    /* Sets the mode, and returns when the framebuffer is on screen. */
    int (*modeset)(struct committer *committer, uint32_t framebuffer);
    /* Starts a flip, whose event will carry `cookie`. The damage has at least one rectangle. */
    int (*flip)(struct committer *committer, uint32_t framebuffer, const struct damage *damage,
                void *user_data);
    void (*destroy)(struct committer *committer);
};

/* NULL if the driver has no atomic commits, or memory ran out. The route must outlive it. */
struct committer *atomic_committer_create(struct kms_pipe *pipe);

/* NULL if memory ran out. The route must outlive it. */
struct committer *legacy_committer_create(struct kms_pipe *pipe);
