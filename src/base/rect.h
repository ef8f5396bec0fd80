/* Sizes, points and rectangles in whole pixels. */
#pragma once

#include <stdbool.h>

#include "base/integer.h"

/* No picture, scene or screen is longer than this on a side. */
#define MAX_SIDE 16384

struct size {
    int width, height;
};

struct point {
    int x, y;
};

struct rect {
    int x, y, width, height;
};

static inline bool size_equal(struct size a, struct size b)
{
    return a.width == b.width && a.height == b.height;
}

/* The size after a rotation by 0, 90, 180 or 270 degrees. */
static inline struct size size_rotated(struct size size, int degrees)
{
    return degrees % 180 ? (struct size){size.height, size.width} : size;
}

static inline struct rect rect_of_size(struct size size)
{
    return (struct rect){0, 0, size.width, size.height};
}

static inline struct size rect_size(struct rect rect)
{
    return (struct size){rect.width, rect.height};
}

static inline struct rect rect_moved(struct rect rect, int x, int y)
{
    return (struct rect){rect.x + x, rect.y + y, rect.width, rect.height};
}

static inline bool rect_is_empty(struct rect rect)
{
    return rect.width <= 0 || rect.height <= 0;
}

static inline bool rect_contains(struct rect rect, struct point point)
{
    return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y &&
           point.y < rect.y + rect.height;
}

static inline struct rect rect_intersect(struct rect a, struct rect b)
{
    int x = max64(a.x, b.x), y = max64(a.y, b.y);
    return (struct rect){x, y, max64(0, min64(a.x + a.width, b.x + b.width) - x),
                         max64(0, min64(a.y + a.height, b.y + b.height) - y)};
}

static inline bool rect_overlaps(struct rect a, struct rect b)
{
    return !rect_is_empty(rect_intersect(a, b));
}

/* `a`, cut to `b` on the chosen axes only. */
static inline struct rect rect_intersect_axes(struct rect a, struct rect b, const bool axes[2])
{
    struct rect across = axes[0] ? b : a, down = axes[1] ? b : a;
    return rect_intersect(a, (struct rect){across.x, down.y, across.width, down.height});
}

/* The smallest rectangle around both. */
static inline struct rect rect_union(struct rect a, struct rect b)
{
    if (rect_is_empty(a) || rect_is_empty(b))
        return rect_is_empty(a) ? b : a;
    int x = min64(a.x, b.x), y = min64(a.y, b.y);
    return (struct rect){x, y, max64(a.x + a.width, b.x + b.width) - x,
                         max64(a.y + a.height, b.y + b.height) - y};
}

/* Axis 0 is x and axis 1 is y. */
static inline int size_along(struct size size, int axis)
{
    return axis == 0 ? size.width : size.height;
}

static inline int rect_from(struct rect rect, int axis)
{
    return axis == 0 ? rect.x : rect.y;
}

static inline int rect_along(struct rect rect, int axis)
{
    return axis == 0 ? rect.width : rect.height;
}
