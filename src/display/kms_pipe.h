/* The way from a CRTC to a screen, and what was on it before we came. */
#pragma once

#include <stdbool.h>
#include <xf86drmMode.h>

#define MAX_CLONES 8

struct kms_pipe {
    int fd; /* the card's, borrowed */
    uint32_t connector, crtc;
    int crtc_index;
    drmModeModeInfo timing;

    drmModeCrtc *saved_crtc;
    uint32_t saved_connectors[MAX_CLONES];
    int saved_connector_count;
};

/* Finds a CRTC for the connector and changes nothing. 0 or a negative errno; finish it anyway. */
int kms_pipe_init(struct kms_pipe *pipe, int fd, uint32_t connector, const drmModeModeInfo *timing);
void kms_pipe_finish(struct kms_pipe *pipe);

/* Powers the screen down. */
void kms_pipe_disable(const struct kms_pipe *pipe);

/* Shows again what the CRTC showed at first, or switches it off if it was off. */
void kms_pipe_restore(struct kms_pipe *pipe);
