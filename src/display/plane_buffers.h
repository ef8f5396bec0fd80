/* The plane buffers of one screen. */
#pragma once

#include "display/dumb_buffer.h"
#include "display/swapchain.h"

struct plane_buffer {
    plane_buffer_id id; /* 0 if this slot is free */
    enum plane_format format;
    bool is_released; /* it waits to leave the screen */
    struct dumb_buffer dumb;
};

/* All zeros is empty. */
struct plane_buffers {
    struct plane_buffer slots[MAX_PLANE_BUFFERS];
};

/* Returns false if there is no free slot, or the card refuses. */
bool plane_buffers_add(struct plane_buffers *buffers, int fd, plane_buffer_id id, struct size size,
                       enum plane_format format);

/* Returns NULL if no buffer has the id. */
const struct plane_buffer *plane_buffers_find(const struct plane_buffers *buffers,
                                              plane_buffer_id id);

/* Marks a buffer for plane_buffers_free_released(). */
void plane_buffers_release(struct plane_buffers *buffers, plane_buffer_id id);

/* Frees the released buffers that no frame shows. Freeing another would switch its plane off. */
void plane_buffers_free_released(struct plane_buffers *buffers, int fd,
                                 const struct swapchain *chain);

void plane_buffers_finish(struct plane_buffers *buffers, int fd);
