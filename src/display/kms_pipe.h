/* A CRTC and the connector that it drives. */
#pragma once

#include <xf86drmMode.h>

#include "display/kms.h"

#define MAX_CLONES 8

struct kms_pipe {
    int fd; /* the card; not owned */
    uint32_t connector, crtc;
    int crtc_index;
    drmModeModeInfo timing;
    uint32_t primary;  /* the plane, or 0 if the driver lists none */
    bool has_overlays; /* CRTCs share the overlays, so only one pipe of a card may use them */
};

struct pipe_list {
    struct kms_pipe items[MAX_DISPLAYS];
    int count;
};

/* Chooses a CRTC that the others do not have, and changes nothing. Leaves `primary` to the caller.
 * Returns 0, -ENXIO if there is no such CRTC, or another negative errno. */
int kms_pipe_init(struct kms_pipe *pipe, int fd, uint32_t connector, const drmModeModeInfo *timing,
                  const struct pipe_list *others);

/* Whether the timing gives the same signal as the pipe's. */
bool kms_pipe_has_timing(const struct kms_pipe *pipe, const drmModeModeInfo *timing);

/* Lists the connectors that a CRTC drives now, and returns their number. */
int crtc_list_connectors(int fd, const drmModeRes *resources, uint32_t crtc,
                         uint32_t connectors[MAX_CLONES]);

/* Switches a CRTC off, which powers its screens down. Blocks until that is done. */
void crtc_disable(int fd, uint32_t crtc);
