/* What a card says about its connectors, CRTCs and planes. */
#pragma once

#include "display/route.h"

struct found_property {
    uint32_t id; /* 0 if the object has no such property, whose value is then 0 too */
    uint64_t value;
};

struct found_property find_property(int fd, uint32_t object, uint32_t type, const char *name);

/* The one that is on the CRTC already, else the first idle one, else 0. */
uint32_t find_primary_plane(const struct route *route);

/* Whether the primary plane takes a DRM_FORMAT. True if the driver does not say. */
bool route_takes_format(const struct route *route, uint32_t fourcc);

/* Clockwise degrees by which a picture must be turned to be upright on the panel. */
int route_rotation(const struct route *route);

bool route_link_is_bad(const struct route *route);
