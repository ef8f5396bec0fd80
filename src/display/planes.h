/*
 * Hardware planes: pictures that the display controller composes as it sends the screen out.
 *
 * Plane 0 is the primary plane, which normally shows a screen buffer: one that acquire() returned.
 * The others are overlays, each above the one before. They show plane buffers, which the caller
 * creates and fills. A layout says what every plane shows in one frame.
 *
 * A driver does not say whether it can scale, or how much it can show at once. Only a test of a
 * layout tells, and a layout that passed may still be refused later: see DISPLAY_REFUSED.
 */
#pragma once

#include "base/error.h"
#include "base/surface.h"
#include "base/video_frame.h"

#define MAX_PLANES 17 /* the primary plane, and as many overlays as a Raspberry Pi has */
#define MAX_PLANE_BUFFERS 32

enum plane_format {
    PLANE_XRGB8888 = FORMAT_XRGB8888,
    PLANE_RGB565 = FORMAT_RGB565,
    PLANE_ARGB8888, /* premultiplied; every plane that takes it blends it over those below */
    /* See yuv_buffer.h. A plane counts as taking these only if it can be told each yuv_colors. */
    PLANE_YUV420,
    PLANE_NV12,
};

#define PLANE_FORMAT_COUNT (PLANE_NV12 + 1)

static inline bool plane_format_is_yuv(enum plane_format format)
{
    return format == PLANE_YUV420 || format == PLANE_NV12;
}

/* How a plane converts YUV to RGB. */
struct yuv_colors {
    enum video_matrix matrix;
    bool is_full_range;
};

struct plane_info {
    uint32_t id;
    bool formats[PLANE_FORMAT_COUNT];
    bool has_alpha; /* it can fade its whole picture */
    bool can_turn_upside_down;
    bool is_shared; /* other CRTCs of the card could use it instead */
};

/* The planes that a screen can use, from the bottom up. */
struct plane_set {
    struct plane_info items[MAX_PLANES];
    int count;                      /* 0 without overlays or atomic commits, or with margins */
    struct size min_size, max_size; /* of a plane buffer; a `source` may be smaller */
};

/* Names a plane buffer. It is never 0, and a display never uses the same number twice. */
typedef uint64_t plane_buffer_id;

struct plane_state {
    /* 0 switches an overlay off, and gives the primary plane the frame's screen buffer. */
    plane_buffer_id buffer;
    /* The part of the buffer to show, and where. They must lie within the buffer and the screen.
     * If their sizes differ the plane scales. What no plane covers is black. For the screen buffer,
     * an empty rectangle means the whole screen. */
    struct rect source, destination;
    uint8_t transparency; /* 0 is opaque and 255 invisible. Only 0 without `has_alpha`. */
    bool is_upside_down; /* `source` is shown turned by 180 degrees; needs `can_turn_upside_down` */
    struct yuv_colors colors; /* for a YUV buffer */
};

/* Indexed like the plane_set. All zeros is the plain layout: the screen buffer and nothing else. */
struct plane_layout {
    struct plane_state planes[MAX_PLANES];
};

struct display;

/* DISPLAY_CHANGED ends all plane buffers. The id of a buffer that has ended is safe to pass. */
struct plane_ops {
    /* Returns 0 if there is no room, which is common: a board may have 64 MB for all buffers. The
     * pixels start as zeros. The sides of a YUV buffer must be even. */
    plane_buffer_id (*create_buffer)(struct display *display, struct size size,
                                     enum plane_format format);
    /* Returns the pixels to write, or NULL if the buffer has ended. They are valid until the next
     * call of present, next_event, set_blank or set_away. `index` is 0, and PLANE_ARGB8888 has the
     * `format` FORMAT_XRGB8888, with alpha in the top byte. For YUV, `format` means nothing. */
    const struct surface *(*surface_of)(struct display *display, plane_buffer_id buffer);
    /* Whether a frame that is on screen or queued shows the buffer, so that writing would tear. */
    bool (*is_busy)(struct display *display, plane_buffer_id buffer);
    /* Ends the buffer for the caller. Its memory is freed as soon as it is not busy. */
    void (*release_buffer)(struct display *display, plane_buffer_id buffer);

    /* Asks the driver whether it would show the layout, and changes nothing. It costs an ioctl, and
     * works before the first frame too. */
    bool (*test)(struct display *display, const struct plane_layout *layout);
    /*
     * Queues a frame as display_ops.present does, which is this with the plain layout. Call
     * acquire() first for every frame, because it also says whether the queue has room.
     *
     * With `damage` NULL, nothing was drawn into the acquired buffer, and the frame keeps the
     * screen buffer of the frame before it. If there is none, it takes the acquired buffer as it
     * is.
     */
    bool (*present)(struct display *display, const struct plane_layout *layout,
                    const struct damage *damage, int64_t refresh, struct error *error);
};
