#include "display/dumb_buffer.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <sys/mman.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "display/node.h"
#include "display/yuv_buffer.h"

/* So that the rows of U and V, which are half as long, also start on cache lines. */
#define YUV_PITCH_ALIGNMENT 128

static const struct {
    uint32_t fourcc, bits;
    enum pixel_format drawn_as;
} formats[] = {
    [PLANE_XRGB8888] = {DRM_FORMAT_XRGB8888, 32, FORMAT_XRGB8888},
    [PLANE_RGB565] = {DRM_FORMAT_RGB565, 16, FORMAT_RGB565},
    [PLANE_ARGB8888] = {DRM_FORMAT_ARGB8888, 32, FORMAT_XRGB8888},
    [PLANE_YUV420] = {.fourcc = DRM_FORMAT_YUV420, .bits = 8},
    [PLANE_NV12] = {.fourcc = DRM_FORMAT_NV12, .bits = 8},
};

uint32_t fourcc_of(enum plane_format format)
{
    return formats[format].fourcc;
}

/* The kernel knows only the bits of a pixel, so U and V are asked for as further rows. */
static struct drm_mode_create_dumb request_for(struct size size, enum plane_format format)
{
    if (plane_format_is_yuv(format)) {
        size.width += -size.width & (YUV_PITCH_ALIGNMENT - 1);
        size.height += size.height / 2;
    }
    return (struct drm_mode_create_dumb){
        .width = size.width, .height = size.height, .bpp = formats[format].bits};
}

static bool add_framebuffer(struct dumb_buffer *buffer, int fd, enum plane_format format)
{
    const struct surface *surface = &buffer->surface;
    uint32_t handles[4] = {buffer->handle}, pitches[4] = {surface->pitch_bytes}, offsets[4] = {0};
    if (plane_format_is_yuv(format)) {
        const struct yuv_layout layout = yuv_buffer_layout(surface, format);
        for (int i = 0; i < layout.part_count; i++) {
            handles[i] = buffer->handle;
            pitches[i] = layout.pitches[i];
            offsets[i] = layout.offsets[i];
        }
    }
    return drmModeAddFB2(fd, surface->size.width, surface->size.height, fourcc_of(format), handles,
                         pitches, offsets, &buffer->framebuffer, 0) == 0;
}

/* Uses ioctls, because libdrm wraps them only from 2.4.114. Sets errno on failure. */
static bool allocate(struct dumb_buffer *buffer, int fd, enum plane_format format)
{
    struct drm_mode_create_dumb create = request_for(buffer->surface.size, format);
    if (drmIoctl(fd, DRM_IOCTL_MODE_CREATE_DUMB, &create) != 0)
        return false;
    buffer->handle = create.handle;
    buffer->mapped_bytes = create.size;
    buffer->surface.pitch_bytes = create.pitch;

    struct drm_mode_map_dumb map = {.handle = create.handle};
    if (!add_framebuffer(buffer, fd, format) || drmIoctl(fd, DRM_IOCTL_MODE_MAP_DUMB, &map) != 0)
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
