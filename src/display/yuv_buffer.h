/*
 * Where the samples of a YUV plane buffer lie in its surface. First come the rows of Y.
 * PLANE_YUV420 then has the rows of U and those of V, with half the pitch. PLANE_NV12 has rows of U
 * and V in turn, with the whole pitch.
 */
#pragma once

#include "display/planes.h"

struct yuv_layout {
    int part_count;
    uint32_t offsets[3], pitches[3]; /* in bytes */
};

/* The size of a buffer that holds a frame. Its sides are even. */
struct size yuv_buffer_size(struct size frame);

struct yuv_layout yuv_buffer_layout(const struct surface *buffer, enum plane_format format);

/* Copies a frame into the top left of the buffer, without converting its colours. */
void yuv_buffer_write(const struct surface *buffer, enum plane_format format,
                      const struct video_frame *frame);
