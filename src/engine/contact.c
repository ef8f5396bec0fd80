#include "engine/contact.h"

#include <stdlib.h>

static inline struct rect shared_box(const struct picture *first, const struct picture *second,
                                     struct point offset)
{
    struct rect box = second->box;
    return rect_intersect(first->box,
                          (struct rect){box.x + offset.x, box.y + offset.y, box.width, box.height});
}

static const uint32_t *pixel_at(const struct picture *picture, int x, int y)
{
    return picture->pixels + (ptrdiff_t)(y - picture->box.y) * picture->stride + x - picture->box.x;
}

static int overlap(const struct picture *first, const struct picture *second, struct point offset)
{
    struct rect box = shared_box(first, second, offset);
    int count = 0;
    for (int y = box.y; box.width > 0 && y < box.y + box.height; y++) {
        const uint32_t *a = pixel_at(first, box.x, y);
        const uint32_t *b = pixel_at(second, box.x - offset.x, y - offset.y);
        for (int x = 0; x < box.width; x++)
            count += (a[x] & b[x]) >> 31;
    }
    return count;
}

/* The way in which the overlap shrinks fastest. */
static struct point way_out(const struct picture *first, const struct picture *second,
                            struct point at)
{
    return (struct point){overlap(first, second, (struct point){at.x - 1, at.y}) -
                              overlap(first, second, (struct point){at.x + 1, at.y}),
                          overlap(first, second, (struct point){at.x, at.y - 1}) -
                              overlap(first, second, (struct point){at.x, at.y + 1})};
}

/* For one that is so deep inside that no step changes the overlap: the nearest side of the box. */
static struct point nearest_side(struct rect first, struct rect second, struct point at)
{
    /* In half pixels, from middle to middle. */
    int across = 2 * (second.x + at.x - first.x) + second.width - first.width;
    int down = 2 * (second.y + at.y - first.y) + second.height - first.height;
    if (first.width + second.width - abs(across) <= first.height + second.height - abs(down))
        return (struct point){across, 0};
    return (struct point){0, down};
}

static struct contact contact_at(const struct picture *first, const struct picture *second,
                                 struct point offset, struct point normal)
{
    struct rect box = shared_box(first, second, offset);
    int shrink = max64(abs(normal.x), abs(normal.y)) / 1024 + 1;
    return (struct contact){{normal.x / shrink, normal.y / shrink},
                            {box.x + box.width / 2, box.y + box.height / 2}};
}

static int sign(int value)
{
    return (value > 0) - (value < 0);
}

/* Whether the boxes come near each other anywhere on the way, as most do not. */
static bool may_meet(struct rect first, struct rect second, struct point from, struct point to)
{
    int across = min64(first.x + first.width - second.x - min64(from.x, to.x),
                       second.x + second.width + max64(from.x, to.x) - first.x);
    int down = min64(first.y + first.height - second.y - min64(from.y, to.y),
                     second.y + second.height + max64(from.y, to.y) - first.y);
    return min64(across, down) > 0;
}

bool contact_find(const struct picture *first, const struct picture *second, struct point from,
                  struct point to, const int64_t heading[2], struct contact *contact)
{
    if (!may_meet(first->box, second->box, from, to))
        return false;
    if (overlap(first, second, from) > 0) {
        struct point normal = way_out(first, second, from);
        if (normal.x == 0 && normal.y == 0)
            normal = nearest_side(first->box, second->box, from);
        *contact = contact_at(first, second, from, normal);
        return contact->normal.x != 0 || contact->normal.y != 0;
    }

    int64_t across = abs(to.x - from.x), down = abs(to.y - from.y);
    for (struct point at = from; at.x != to.x || at.y != to.y;) {
        bool sideways =
            at.y == to.y || (at.x != to.x && abs(to.x - at.x) * down >= abs(to.y - at.y) * across);
        struct point step = {sideways ? sign(to.x - at.x) : 0, sideways ? 0 : sign(to.y - at.y)};
        struct point next = {at.x + step.x, at.y + step.y};
        if (overlap(first, second, next) == 0) {
            at = next;
            continue;
        }
        /* Taken just before they overlap, so that a flat side gives an exactly square normal. */
        *contact = contact_at(first, second, next, way_out(first, second, at));
        if (contact->normal.x * heading[0] + contact->normal.y * heading[1] >= 0)
            contact->normal = (struct point){-step.x, -step.y};
        return true;
    }
    return false;
}
