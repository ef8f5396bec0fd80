#include "display/dumb_buffer.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <sys/mman.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "display/node.h"

static const struct {
    uint32_t fourcc, bits;
    enum pixel_format drawn_as;
} formats[] = {
    [PLANE_XRGB8888] = {DRM_FORMAT_XRGB8888, 32, FORMAT_XRGB8888},
    [PLANE_RGB565] = {DRM_FORMAT_RGB565, 16, FORMAT_RGB565},
    [PLANE_ARGB8888] = {DRM_FORMAT_ARGB8888, 32, FORMAT_XRGB8888},
};

uint32_t fourcc_of(enum plane_format format)
{
    return formats[format].fourcc;
}

/* Uses ioctls, because libdrm wraps them only from 2.4.114. Sets errno on failure. */
static bool allocate(struct dumb_buffer *buffer, int fd, enum plane_format format)
{
    const struct size size = buffer->surface.size;
    struct drm_mode_create_dumb create = {
        .width = size.width, .height = size.height, .bpp = formats[format].bits};
    if (drmIoctl(fd, DRM_IOCTL_MODE_CREATE_DUMB, &create) != 0)
        return false;
    buffer->handle = create.handle;
    buffer->mapped_bytes = create.size;
    buffer->surface.pitch_bytes = create.pitch;

    const uint32_t handles[4] = {create.handle}, pitches[4] = {create.pitch}, offsets[4] = {0};
    struct drm_mode_map_dumb map = {.handle = create.handle};
    if (drmModeAddFB2(fd, size.width, size.height, fourcc_of(format), handles, pitches, offsets,
                      &buffer->framebuffer, 0) != 0 ||
        drmIoctl(fd, DRM_IOCTL_MODE_MAP_DUMB, &map) != 0)
        return false;
    buffer->surface.pixels = node_map(fd, map.offset, buffer->mapped_bytes);
    return buffer->surface.pixels != NULL;
}

int dumb_buffer_init(struct dumb_buffer *buffer, int fd, struct size size, enum plane_format format,
                     int index)
{
    *buffer = (struct dumb_buffer){
        .surface = {.size = size, .format = formats[format].drawn_as, .index = index}};
    if (allocate(buffer, fd, format))
        return 0;
    int code = errno;
    dumb_buffer_finish(buffer, fd);
    return -code;
}

void dumb_buffer_finish(struct dumb_buffer *buffer, int fd)
{
    if (buffer->surface.pixels)
        munmap(buffer->surface.pixels, buffer->mapped_bytes);
    if (buffer->framebuffer)
        drmModeRmFB(fd, buffer->framebuffer);
    if (buffer->handle)
        drmIoctl(fd, DRM_IOCTL_MODE_DESTROY_DUMB, &(struct drm_mode_destroy_dumb){buffer->handle});
    *buffer = (struct dumb_buffer){0};
}
