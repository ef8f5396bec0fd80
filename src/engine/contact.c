#include "engine/contact.h"

#include <stdlib.h>

#include "engine/work.h"

/* A normal is scaled down to this length, so that its products with velocities fit in 64 bits. */
#define MAX_NORMAL 1024

static int overlap_at(const struct sweep *sweep, int x, int y, int64_t *work)
{
    return pixel_mask_overlap(sweep->first, sweep->second, (struct point){x, y}, work);
}

/* The direction in which the overlap shrinks fastest. */
static struct point gradient_normal(const struct sweep *sweep, struct point at, int64_t *work)
{
    return (struct point){
        overlap_at(sweep, at.x - 1, at.y, work) - overlap_at(sweep, at.x + 1, at.y, work),
        overlap_at(sweep, at.x, at.y - 1, work) - overlap_at(sweep, at.x, at.y + 1, work)};
}

/* The direction to the nearest side of the first box, for an overlap that no step changes. */
static struct point nearest_side_normal(struct rect first, struct rect second, struct point at)
{
    /* From centre to centre, in half pixels. */
    int x = 2 * (second.x + at.x - first.x) + second.width - first.width;
    int y = 2 * (second.y + at.y - first.y) + second.height - first.height;
    if (first.width + second.width - abs(x) <= first.height + second.height - abs(y))
        return (struct point){x, 0};
    return (struct point){0, y};
}

static struct contact contact_at(const struct sweep *sweep, struct point offset,
                                 struct point normal)
{
    struct rect box = pixel_mask_shared_box(sweep->first, sweep->second, offset);
    int divisor = max64(abs(normal.x), abs(normal.y)) / MAX_NORMAL + 1;
    return (struct contact){{normal.x / divisor, normal.y / divisor},
                            {box.x + box.width / 2, box.y + box.height / 2}};
}

static bool is_zero(struct point point)
{
    return point.x == 0 && point.y == 0;
}

static enum contact_result contact_at_start(const struct sweep *sweep, struct contact *contact,
                                            int64_t *work)
{
    struct point normal = gradient_normal(sweep, sweep->from, work);
    if (is_zero(normal))
        normal = nearest_side_normal(sweep->first->box, sweep->second->box, sweep->from);
    *contact = contact_at(sweep, sweep->from, normal);
    return is_zero(contact->normal) ? CONTACT_NONE : CONTACT_FOUND;
}

static int sign(int value)
{
    return (value > 0) - (value < 0);
}

/* One pixel along x or y, whichever keeps closer to the line. */
static struct point next_step(const struct sweep *sweep, struct point at)
{
    struct point to = sweep->to;
    int64_t width = abs(to.x - sweep->from.x), height = abs(to.y - sweep->from.y);
    if (at.y == to.y || (at.x != to.x && abs(to.x - at.x) * height >= abs(to.y - at.y) * width))
        return (struct point){sign(to.x - at.x), 0};
    return (struct point){0, sign(to.y - at.y)};
}

enum contact_result contact_find(const struct sweep *sweep, struct point *progress,
                                 struct contact *contact, int64_t *work)
{
    struct point from = sweep->from, at = {from.x + progress->x, from.y + progress->y};
    if (is_zero(*progress) && overlap_at(sweep, from.x, from.y, work) > 0)
        return contact_at_start(sweep, contact, work);

    while (at.x != sweep->to.x || at.y != sweep->to.y) {
        struct point step = next_step(sweep, at), next = {at.x + step.x, at.y + step.y};
        if (overlap_at(sweep, next.x, next.y, work) > 0) {
            /* The normal is taken one step before the overlap, where a flat side's is exact. */
            *contact = contact_at(sweep, next, gradient_normal(sweep, at, work));
            struct point normal = contact->normal;
            if (normal.x * sweep->velocity[0] + normal.y * sweep->velocity[1] >= 0)
                contact->normal = (struct point){-step.x, -step.y};
            return CONTACT_FOUND;
        }
        at = next;
        if (!work_is_allowed(*work)) {
            *progress = (struct point){at.x - from.x, at.y - from.y};
            return CONTACT_UNFINISHED;
        }
    }
    return CONTACT_NONE;
}
