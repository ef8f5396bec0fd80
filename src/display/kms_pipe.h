/* A CRTC and the connector that it drives. */
#pragma once

#include <stdbool.h>
#include <xf86drmMode.h>

#define MAX_CLONES 8

struct kms_pipe {
    int fd; /* the card; not owned */
    uint32_t connector, crtc;
    int crtc_index;
    drmModeModeInfo timing;
};

/* Chooses a CRTC for the connector and changes nothing. Returns 0 or a negative errno. */
int kms_pipe_init(struct kms_pipe *pipe, int fd, uint32_t connector, const drmModeModeInfo *timing);

/* Whether the timing gives the same signal as the pipe's. */
bool kms_pipe_has_timing(const struct kms_pipe *pipe, const drmModeModeInfo *timing);

/* Lists the connectors that a CRTC drives now, and returns their number. */
int crtc_list_connectors(int fd, const drmModeRes *resources, uint32_t crtc,
                         uint32_t connectors[MAX_CLONES]);

/* Switches a CRTC off, which powers its screens down. Blocks until that is done. */
void crtc_disable(int fd, uint32_t crtc);
