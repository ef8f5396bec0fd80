/* What passes between the renderer and a display: a buffer, and the parts of it that changed. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/rect.h"

#define MAX_SURFACES 3
#define MAX_DAMAGE_RECTS 64

enum pixel_format {
    FORMAT_XRGB8888,
    FORMAT_RGB565,
};

/* Pixels that may be write-combined display memory: write them, never read them. */
struct surface {
    uint8_t *pixels;
    struct size size;
    size_t pitch_bytes;
    enum pixel_format format;
    /* Which of the display's buffers this is, below MAX_SURFACES. A buffer keeps what was last
     * drawn into it. */
    int index;
};

/* Covers everything that differs from the frame before. No rectangles means no difference. */
struct damage {
    struct rect rects[MAX_DAMAGE_RECTS];
    int count;
};
