/* A layout in the driver's terms: with framebuffers, and with every rectangle filled in. */
#pragma once

#include "display/plane_buffers.h"

struct scanout_plane {
    uint32_t framebuffer; /* 0 if the plane is off */
    struct rect source, destination;
    uint8_t transparency;
    bool is_upside_down, is_yuv;
    struct yuv_colors colors;
};

struct scanout {
    struct scanout_plane planes[MAX_PLANES];
};

/* A framebuffer of the screen's size on the primary plane, and nothing else. */
struct scanout scanout_plain(uint32_t framebuffer, struct size screen);

/* Whether the plane shows a picture of the screen's size as it is. */
bool scanout_plane_fills(const struct scanout_plane *plane, struct size screen);

/* Returns false if the layout breaks a rule of planes.h, or names a buffer that has been freed. */
bool scanout_init(struct scanout *scanout, const struct plane_layout *layout,
                  const struct plane_set *planes, const struct dumb_buffer *screen_buffer,
                  const struct plane_buffers *buffers);

/* Whether the layout shows the screen buffer as it is, and nothing else. */
bool layout_is_plain(const struct plane_layout *layout, struct size screen);
