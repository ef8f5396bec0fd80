#include "display/yuv_buffer.h"

#include <string.h>

static struct size chroma_size(struct size frame)
{
    return (struct size){(frame.width + 1) / 2, (frame.height + 1) / 2};
}

struct size yuv_buffer_size(struct size frame)
{
    const struct size chroma = chroma_size(frame);
    return (struct size){2 * chroma.width, 2 * chroma.height};
}

struct yuv_layout yuv_buffer_layout(const struct surface *buffer, enum plane_format format)
{
    const uint32_t pitch = buffer->pitch_bytes, y_bytes = pitch * buffer->size.height;
    if (format == PLANE_NV12)
        return (struct yuv_layout){2, {0, y_bytes}, {pitch, pitch}};
    return (struct yuv_layout){
        3, {0, y_bytes, y_bytes + y_bytes / 4}, {pitch, pitch / 2, pitch / 2}};
}

static void copy_part(const struct surface *buffer, const struct yuv_layout *layout,
                      const struct video_frame *frame, enum video_plane part)
{
    const struct size size = part == VIDEO_Y ? frame->size : chroma_size(frame->size);
    uint8_t *to = buffer->pixels + layout->offsets[part];
    for (int y = 0; y < size.height; y++, to += layout->pitches[part])
        memcpy(to, frame->planes[part] + y * frame->strides[part], size.width);
}

static void interleave_chroma(const struct surface *buffer, const struct yuv_layout *layout,
                              const struct video_frame *frame)
{
    const struct size size = chroma_size(frame->size);
    uint8_t *to = buffer->pixels + layout->offsets[1];
    for (int y = 0; y < size.height; y++, to += layout->pitches[1]) {
        const uint8_t *u = frame->planes[VIDEO_U] + y * frame->strides[VIDEO_U];
        const uint8_t *v = frame->planes[VIDEO_V] + y * frame->strides[VIDEO_V];
        for (int x = 0; x < size.width; x++) {
            const uint8_t pair[2] = {u[x], v[x]};
            memcpy(to + x * sizeof pair, pair, sizeof pair);
        }
    }
}

void yuv_buffer_write(const struct surface *buffer, enum plane_format format,
                      const struct video_frame *frame)
{
    const struct yuv_layout layout = yuv_buffer_layout(buffer, format);
    copy_part(buffer, &layout, frame, VIDEO_Y);
    if (format == PLANE_NV12) {
        interleave_chroma(buffer, &layout, frame);
    } else {
        copy_part(buffer, &layout, frame, VIDEO_U);
        copy_part(buffer, &layout, frame, VIDEO_V);
    }
}
