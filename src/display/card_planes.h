/* Reads a card's planes from the driver, and chooses those that a pipe can use. */
#pragma once

#include "base/array.h"
#include "display/kms_pipe.h"
#include "display/planes.h"

/* A plane's values of "COLOR_ENCODING" and "COLOR_RANGE". */
struct color_values {
    uint64_t encodings[VIDEO_BT709 + 1], limited_range, full_range;
    uint64_t found_encoding, found_range; /* those that it had when it was read */
};

struct card_plane {
    struct plane_info info;
    int type;                /* a DRM_PLANE_TYPE_* */
    uint32_t possible_crtcs; /* a bit for each CRTC's index */
    uint32_t crtc;           /* that it is on now, or 0 */
    bool has_zpos;
    uint32_t zpos;
    uint64_t premultiplied; /* that value of "pixel blend mode", if it has the property */
    struct color_values colors;
};

typedef ARRAY(struct card_plane) card_plane_list;

/* Appends every plane, in the driver's order. Fails only if memory ran out. */
bool card_planes_read(int fd, card_plane_list *list);

/* Keeps the pipe's primary plane and the overlays that it can show above that, from the bottom up,
 * and at most MAX_PLANES. A pipe without overlays keeps those that are on its CRTC, to switch them
 * off. */
void card_planes_choose(card_plane_list *list, const struct kms_pipe *pipe);
