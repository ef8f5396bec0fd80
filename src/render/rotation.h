/* Where the upright frame lies in a surface that is turned. */
#pragma once

#include "base/surface.h"
#include "render/tile.h"

/*
 * The frame is padded to whole tiles on the sides that become the surface's right and bottom. So
 * tiles start at the surface's top left corner, and at its cache lines, whatever the angle.
 */
struct rotation {
    int degrees;         /* clockwise */
    struct size frame;   /* upright, with the padding */
    struct rect visible; /* the part of the frame that the surface shows */
};

struct rotation rotation_of_output(struct size output, int degrees);

/* Where a part of an area lies once the area is turned clockwise. */
static inline struct rect rect_rotated(struct rect part, struct size area, int degrees)
{
    int to_right = area.width - part.x - part.width, below = area.height - part.y - part.height;
    switch (degrees) {
    case 90:
        return (struct rect){below, part.x, part.height, part.width};
    case 180:
        return (struct rect){to_right, below, part.width, part.height};
    case 270:
        return (struct rect){part.y, to_right, part.height, part.width};
    default:
        return part;
    }
}

/* From the frame's pixels to the surface's. */
void rotation_transform_damage(const struct rotation *rotation, struct damage *damage);
