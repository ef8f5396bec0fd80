/* The way from a CRTC to a screen, and what was on it before we came. */
#pragma once

#include <stdbool.h>
#include <xf86drmMode.h>

#define MAX_CLONES 8

struct route {
    int fd; /* the card's, borrowed */
    uint32_t connector, crtc;
    int crtc_index;
    drmModeModeInfo timing;

    drmModeCrtc *previous;
    uint32_t previous_connectors[MAX_CLONES];
    int previous_connector_count;
};

/* Finds a CRTC for the connector and changes nothing. 0 or a negative errno; finish it anyway. */
int route_init(struct route *route, int fd, uint32_t connector, const drmModeModeInfo *timing);
void route_finish(struct route *route);

/* Powers the screen down. */
void route_switch_off(const struct route *route);

/* Shows again what the CRTC showed at first, or switches it off if it was off. */
void route_restore(struct route *route);
