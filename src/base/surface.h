/* The types that the renderer and a display share: a buffer, and the parts of it that changed. */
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

#define PIXEL_FORMAT_COUNT (FORMAT_RGB565 + 1)

/* The names that --format takes, indexed by enum pixel_format, and then NULL. */
extern const char *const pixel_format_names[PIXEL_FORMAT_COUNT + 1];

/* The pixels may be write-combined display memory, so write them but never read them. */
struct surface {
    uint8_t *pixels;
    struct size size;
    size_t pitch_bytes;
    enum pixel_format format;
    /* Which of the display's buffers this is, below MAX_SURFACES. A buffer keeps what was last
     * drawn into it. */
    int index;
};

/* Rectangles that cover every difference from the previous frame. None means no change. */
struct damage {
    struct rect rects[MAX_DAMAGE_RECTS];
    int count;
};
