#include "display/plane_buffers.h"

/* Returns -1 if no slot has the id. */
static int slot_of(const struct plane_buffers *buffers, plane_buffer_id id)
{
    for (int i = 0; i < MAX_PLANE_BUFFERS; i++) {
        if (buffers->slots[i].id == id)
            return i;
    }
    return -1;
}

bool plane_buffers_add(struct plane_buffers *buffers, int fd, plane_buffer_id id, struct size size,
                       enum plane_format format)
{
    const int slot = slot_of(buffers, 0);
    struct dumb_buffer dumb;
    if (slot < 0 || dumb_buffer_init(&dumb, fd, size, format, 0) < 0)
        return false;
    buffers->slots[slot] = (struct plane_buffer){.id = id, .format = format, .dumb = dumb};
    return true;
}

const struct plane_buffer *plane_buffers_find(const struct plane_buffers *buffers,
                                              plane_buffer_id id)
{
    const int slot = id ? slot_of(buffers, id) : -1;
    return slot < 0 ? NULL : &buffers->slots[slot];
}

void plane_buffers_release(struct plane_buffers *buffers, plane_buffer_id id)
{
    if (plane_buffers_find(buffers, id))
        buffers->slots[slot_of(buffers, id)].is_released = true;
}

static void free_buffer(struct plane_buffer *buffer, int fd)
{
    dumb_buffer_finish(&buffer->dumb, fd);
    *buffer = (struct plane_buffer){0};
}

void plane_buffers_free_released(struct plane_buffers *buffers, int fd,
                                 const struct swapchain *chain)
{
    for (int i = 0; i < MAX_PLANE_BUFFERS; i++) {
        struct plane_buffer *buffer = &buffers->slots[i];
        if (buffer->is_released && !swapchain_shows(chain, buffer->id))
            free_buffer(buffer, fd);
    }
}

void plane_buffers_finish(struct plane_buffers *buffers, int fd)
{
    for (int i = 0; i < MAX_PLANE_BUFFERS; i++)
        free_buffer(&buffers->slots[i], fd);
}
