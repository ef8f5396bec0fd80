/* Reads the DRM properties of connectors, CRTCs and planes. */
#pragma once

#include "display/kms_pipe.h"

struct found_property {
    uint32_t id; /* 0 if the object has no such property; `value` is then 0 too */
    uint64_t value;
};

struct found_property find_property(int fd, uint32_t object, uint32_t type, const char *name);

/* Like find_property() for several names, with the ioctls of one. A name may be NULL. */
void find_properties(int fd, uint32_t object, uint32_t type, const char *const *names, size_t count,
                     struct found_property *found);

/* Returns the CRTC's current primary plane, else the first that is unused and not one of the
 * others', else 0. */
uint32_t find_primary_plane(const struct kms_pipe *pipe, const struct pipe_list *others);

/* Whether the primary plane supports a DRM_FORMAT_*. True if the driver lists no plane. */
bool kms_pipe_supports_format(const struct kms_pipe *pipe, uint32_t fourcc);

/* Clockwise degrees by which a picture must be turned to be upright on the panel. */
int kms_pipe_rotation(const struct kms_pipe *pipe);

/* Whether the driver shrinks the picture to make up for a television's overscan. */
bool kms_pipe_has_margins(const struct kms_pipe *pipe);

bool kms_pipe_link_is_bad(const struct kms_pipe *pipe);
