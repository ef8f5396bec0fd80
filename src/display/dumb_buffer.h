/* Memory that we can write and the card can show. */
#pragma once

#include "base/surface.h"

struct dumb_buffer {
    struct surface surface;
    uint32_t handle, framebuffer;
    size_t mapped_bytes;
};

/* The DRM_FORMAT. */
uint32_t fourcc_of(enum pixel_format format);

/* 0, or a negative errno with nothing left to finish. */
int dumb_buffer_init(struct dumb_buffer *buffer, int fd, struct size size, enum pixel_format format,
                     int index);
void dumb_buffer_finish(struct dumb_buffer *buffer, int fd);
