#include "image/polygon.h"

#include <math.h>

struct rect triangle_bounds(const struct triangle *triangle, struct rect area)
{
    const struct vertex *it = triangle->corners;
    int left = floor(fmin(it[0].x, fmin(it[1].x, it[2].x)));
    int top = floor(fmin(it[0].y, fmin(it[1].y, it[2].y)));
    int right = ceil(fmax(it[0].x, fmax(it[1].x, it[2].x)));
    int bottom = ceil(fmax(it[0].y, fmax(it[1].y, it[2].y)));
    return rect_intersect(area, (struct rect){left, top, right - left, bottom - top});
}

/* A point is inside unless it lies to the left of one edge and to the right of another. */
static bool contains(const struct triangle *triangle, double x, double y)
{
    bool left = false, right = false;
    for (int i = 0; i < 3; i++) {
        struct vertex a = triangle->corners[i], b = triangle->corners[(i + 1) % 3];
        double side = (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
        left |= side < 0;
        right |= side > 0;
    }
    return !left || !right;
}

bool triangle_copy(const struct triangle *triangle, const struct bitmap *from, struct rect area,
                   struct bitmap *to, struct budget *budget, struct error *error)
{
    struct rect bounds = triangle_bounds(triangle, area);
    for (int y = bounds.y; y < bounds.y + bounds.height; y++) {
        if (!budget_poll(budget, bounds.width, error))
            return false;
        for (int x = bounds.x; x < bounds.x + bounds.width; x++)
            if (contains(triangle, x + 0.5, y + 0.5))
                bitmap_row(to, y - area.y)[x - area.x] = bitmap_row(from, y)[x];
    }
    return true;
}
