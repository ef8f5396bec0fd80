#include "display/route.h"

#include <errno.h>

/* The CRTC that feeds a connector now, or 0. */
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

/* One bit for each of the card's CRTCs that can feed the connector. */
static uint32_t possible_crtcs(int fd, uint32_t connector_id)
{
    drmModeConnector *connector = drmModeGetConnectorCurrent(fd, connector_id);
    uint32_t possible = connector ? drmModeConnectorGetPossibleCrtcs(fd, connector) : 0;
    drmModeFreeConnector(connector);
    return possible;
}

static int find_connectors_fed_by(int fd, const drmModeRes *resources, uint32_t crtc,
                                  uint32_t connectors[MAX_CLONES])
{
    int count = 0;
    for (int i = 0; i < resources->count_connectors && count < MAX_CLONES; i++) {
        if (current_crtc(fd, resources->connectors[i]) == crtc)
            connectors[count++] = resources->connectors[i];
    }
    return count;
}

/* The connector's own CRTC saves a modeset, and an idle one leaves other screens alone. */
static int choose_crtc(const struct route *route, const drmModeRes *resources)
{
    const uint32_t own = current_crtc(route->fd, route->connector);
    const uint32_t possible = possible_crtcs(route->fd, route->connector);
    uint32_t fed[MAX_CLONES];
    int idle = -1, busy = -1;
    for (int i = resources->count_crtcs - 1; i >= 0; i--) {
        if (resources->crtcs[i] == own)
            return i;
        if (!(possible >> i & 1))
            continue;
        if (find_connectors_fed_by(route->fd, resources, resources->crtcs[i], fed) == 0)
            idle = i;
        else
            busy = i;
    }
    return idle >= 0 ? idle : busy;
}

static int take_crtc(struct route *route, const drmModeRes *resources)
{
    route->crtc_index = choose_crtc(route, resources);
    if (route->crtc_index < 0)
        return -ENXIO;
    route->crtc = resources->crtcs[route->crtc_index];
    route->previous_connector_count =
        find_connectors_fed_by(route->fd, resources, route->crtc, route->previous_connectors);
    route->previous = drmModeGetCrtc(route->fd, route->crtc);
    return route->previous ? 0 : -errno;
}

int route_init(struct route *route, int fd, uint32_t connector, const drmModeModeInfo *timing)
{
    *route = (struct route){.fd = fd, .connector = connector, .timing = *timing};
    drmModeRes *resources = drmModeGetResources(fd);
    int result = resources ? take_crtc(route, resources) : -errno;
    drmModeFreeResources(resources);
    return result;
}

void route_finish(struct route *route)
{
    drmModeFreeCrtc(route->previous);
    route->previous = NULL;
}

void route_switch_off(const struct route *route)
{
    drmModeSetCrtc(route->fd, route->crtc, 0, 0, 0, NULL, 0, NULL);
}

/* If this fails, the kernel still puts its console back when the card is closed. */
void route_restore(struct route *route)
{
    drmModeCrtc *previous = route->previous;
    if (previous->mode_valid && previous->buffer_id && route->previous_connector_count > 0)
        drmModeSetCrtc(route->fd, route->crtc, previous->buffer_id, previous->x, previous->y,
                       route->previous_connectors, route->previous_connector_count,
                       &previous->mode);
    else
        route_switch_off(route);
}
