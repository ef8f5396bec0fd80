/* What a card's CRTCs showed when it was opened, which is usually the text console. */
#pragma once

#include "display/kms_pipe.h"

#define MAX_CRTCS 32 /* the kernel's limit */

struct saved_crtc {
    drmModeCrtc state;
    uint32_t connectors[MAX_CLONES];
    int connector_count;
};

/* Lists only the CRTCs that were on. */
struct saved_crtcs {
    struct saved_crtc items[MAX_CRTCS];
    int count;
    bool disabled; /* saved_crtcs_disable() was called, so they need restoring */
};

/* Returns 0 or a negative errno. */
int saved_crtcs_init(struct saved_crtcs *saved, int fd);

/* Switches off every saved CRTC but those that drive just the connector of their pipe. */
void saved_crtcs_disable(struct saved_crtcs *saved, int fd, const struct pipe_list *pipes);

/* Returns the framebuffer that the pipe's CRTC showed, if that was in the pipe's mode and from the
 * framebuffer's corner. Otherwise returns 0. */
uint32_t saved_crtcs_framebuffer_for(const struct saved_crtcs *saved, const struct kms_pipe *pipe);

/* Undoes saved_crtcs_disable(). `used` is the CRTC that the caller has drawn on, or 0. It is
 * switched off unless it was saved. */
void saved_crtcs_restore(struct saved_crtcs *saved, int fd, uint32_t used);
