/* What a card says about its connectors, CRTCs and planes. */
#pragma once

#include "display/kms_pipe.h"

struct found_property {
    uint32_t id; /* 0 if the object has no such property, whose value is then 0 too */
    uint64_t value;
};

struct found_property find_property(int fd, uint32_t object, uint32_t type, const char *name);

/* The one that is on the CRTC already, else the first idle one, else 0. */
uint32_t find_primary_plane(const struct kms_pipe *pipe);

/* Whether the primary plane takes a DRM_FORMAT. True if the driver does not say. */
bool kms_pipe_supports_format(const struct kms_pipe *pipe, uint32_t fourcc);

/* Clockwise degrees by which a picture must be turned to be upright on the panel. */
int kms_pipe_rotation(const struct kms_pipe *pipe);

bool kms_pipe_link_is_bad(const struct kms_pipe *pipe);
