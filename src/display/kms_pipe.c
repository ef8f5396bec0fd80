#include "display/kms_pipe.h"

#include <errno.h>
#include <stddef.h>
#include <string.h>

/* Returns the CRTC that drives a connector now, or 0. */
static uint32_t current_crtc(int fd, uint32_t connector_id)
{
    drmModeConnector *connector = drmModeGetConnectorCurrent(fd, connector_id);
    drmModeEncoder *encoder =
        connector && connector->encoder_id ? drmModeGetEncoder(fd, connector->encoder_id) : NULL;
    uint32_t crtc = encoder ? encoder->crtc_id : 0;
    drmModeFreeEncoder(encoder);
    drmModeFreeConnector(connector);
    return crtc;
}

/* Returns a bit for each of the card's CRTCs that can drive the connector. */
static uint32_t possible_crtcs(int fd, uint32_t connector_id)
{
    drmModeConnector *connector = drmModeGetConnectorCurrent(fd, connector_id);
    uint32_t possible = connector ? drmModeConnectorGetPossibleCrtcs(fd, connector) : 0;
    drmModeFreeConnector(connector);
    return possible;
}

int crtc_list_connectors(int fd, const drmModeRes *resources, uint32_t crtc,
                         uint32_t connectors[MAX_CLONES])
{
    int count = 0;
    for (int i = 0; i < resources->count_connectors && count < MAX_CLONES; i++) {
        if (current_crtc(fd, resources->connectors[i]) == crtc)
            connectors[count++] = resources->connectors[i];
    }
    return count;
}

/* Prefers the connector's current CRTC, which saves a modeset, and then an unused one. */
static int choose_crtc(const struct kms_pipe *pipe, const drmModeRes *resources, uint32_t taken)
{
    const uint32_t own = current_crtc(pipe->fd, pipe->connector);
    const uint32_t possible = possible_crtcs(pipe->fd, pipe->connector);
    uint32_t connectors[MAX_CLONES];
    int idle = -1, busy = -1;
    for (int i = resources->count_crtcs - 1; i >= 0; i--) {
        if (taken >> i & 1)
            continue;
        if (resources->crtcs[i] == own)
            return i;
        if (!(possible >> i & 1))
            continue;
        if (crtc_list_connectors(pipe->fd, resources, resources->crtcs[i], connectors) == 0)
            idle = i;
        else
            busy = i;
    }
    return idle >= 0 ? idle : busy;
}

static int assign_crtc(struct kms_pipe *pipe, const drmModeRes *resources, uint32_t taken)
{
    pipe->crtc_index = choose_crtc(pipe, resources, taken);
    if (pipe->crtc_index < 0)
        return -ENXIO;
    pipe->crtc = resources->crtcs[pipe->crtc_index];
    return 0;
}

int kms_pipe_init(struct kms_pipe *pipe, int fd, uint32_t connector, const drmModeModeInfo *timing,
                  const struct pipe_list *others)
{
    *pipe = (struct kms_pipe){
        .fd = fd, .connector = connector, .timing = *timing, .has_overlays = true};
    uint32_t taken = 0; /* a bit for each CRTC's index */
    for (int i = 0; i < others->count; i++) {
        taken |= UINT32_C(1) << others->items[i].crtc_index;
        pipe->has_overlays &= !others->items[i].has_overlays;
    }
    drmModeRes *resources = drmModeGetResources(fd);
    int result = resources ? assign_crtc(pipe, resources, taken) : -errno;
    drmModeFreeResources(resources);
    return result;
}

bool kms_pipe_has_timing(const struct kms_pipe *pipe, const drmModeModeInfo *timing)
{
    /* The last two fields, `type` and `name`, do not affect the signal. */
    return memcmp(timing, &pipe->timing, offsetof(drmModeModeInfo, type)) == 0;
}

void crtc_disable(int fd, uint32_t crtc)
{
    drmModeSetCrtc(fd, crtc, 0, 0, 0, NULL, 0, NULL);
}
