/* Copies the pixels inside triangles, for sheets whose frames are packed as polygons. */
#pragma once

#include "image/budget.h"

/* In the pixels of a sheet's picture. The centre of the top left pixel is at 0.5, 0.5. */
struct triangle {
    struct vertex {
        double x, y;
    } corners[3];
};

/* The part of `area` that the triangle can touch. */
struct rect triangle_bounds(const struct triangle *triangle, struct rect area);

/*
 * Copies each pixel of `area` whose centre lies in the triangle or on its edge. `to` has the size
 * of the area. Fails only if cancelled.
 */
bool triangle_copy(const struct triangle *triangle, const struct bitmap *from, struct rect area,
                   struct bitmap *to, struct budget *budget, struct error *error);
