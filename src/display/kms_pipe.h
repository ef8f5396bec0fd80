/* A CRTC and the connector that it drives, with the state to restore on exit. */
#pragma once

#include <stdbool.h>
#include <xf86drmMode.h>

#define MAX_CLONES 8

struct kms_pipe {
    int fd; /* the card; not owned */
    uint32_t connector, crtc;
    int crtc_index;
    drmModeModeInfo timing;

    drmModeCrtc *saved_crtc;
    uint32_t saved_connectors[MAX_CLONES];
    int saved_connector_count;
};

/* Chooses a CRTC for the connector and changes nothing. Returns 0 or a negative errno. Call
 * kms_pipe_finish() even if this fails. */
int kms_pipe_init(struct kms_pipe *pipe, int fd, uint32_t connector, const drmModeModeInfo *timing);
void kms_pipe_finish(struct kms_pipe *pipe);

/* Powers the screen down. */
void kms_pipe_disable(const struct kms_pipe *pipe);

/* Restores the CRTC's saved state. */
void kms_pipe_restore(struct kms_pipe *pipe);
