/* Maps the upright frame to a rotated surface. */
#pragma once

#include "base/surface.h"
#include "render/tile.h"

/*
 * The frame is padded to whole tiles on the sides that become the surface's right and bottom. At
 * every angle, tiles therefore start at the surface's top left corner and on its cache lines.
 */
struct rotation {
    int degrees;         /* clockwise */
    struct size frame;   /* upright, with the padding */
    struct rect visible; /* the part of the frame that the surface shows */
};

struct rotation rotation_of_output(struct size output, int degrees);

/* Returns the position of `part` after `area` is rotated clockwise. */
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

/* Converts damage from the frame's coordinates to the surface's. */
void rotation_transform_damage(const struct rotation *rotation, struct damage *damage);
