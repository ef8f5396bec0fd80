/* A DRM dumb buffer, mapped for drawing and registered as a framebuffer. */
#pragma once

#include "display/planes.h"

struct dumb_buffer {
    struct surface surface;
    uint32_t handle, framebuffer;
    size_t mapped_bytes;
};

/* Returns the DRM_FORMAT_* code. */
uint32_t fourcc_of(enum plane_format format);

/* Returns 0, or a negative errno after freeing what it allocated. */
int dumb_buffer_init(struct dumb_buffer *buffer, int fd, struct size size, enum plane_format format,
                     int index);
void dumb_buffer_finish(struct dumb_buffer *buffer, int fd);
