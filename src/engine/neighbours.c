#include "engine/neighbours.h"

#include <stdlib.h>
#include <string.h>

/* Bodies in one heap, as when all start at one place, are not all tried against each other. */
#define MOST_TRIES 48
#define PAIRS_PER_BODY 8

struct cell_grid {
    int shift;
    struct size cells;
};

/* Its box, grown on every side by a tick's travel, since a bounce may send it any way. */
static struct rect reach_of(const struct body *body)
{
    int margin = max64(abs(body->next.x - body->at.x), abs(body->next.y - body->at.y));
    struct rect box = body->picture->box;
    return (struct rect){body->at.x + box.x - margin, body->at.y + box.y - margin,
                         box.width + 2 * margin, box.height + 2 * margin};
}

/* Cells about twice as wide as the average body, and no more than four for each. */
static struct cell_grid choose_grid(const body_array *bodies, struct size scene)
{
    int64_t sides = 0;
    for (size_t i = 0; i < bodies->count; i++)
        sides += bodies->items[i].picture->box.width + bodies->items[i].picture->box.height;
    for (int shift = 3;; shift++) {
        struct size cells = {(scene.width >> shift) + 1, (scene.height >> shift) + 1};
        if ((int64_t)bodies->count << shift >= sides &&
            (size_t)cells.width * cells.height <= 4 * bodies->count)
            return (struct cell_grid){shift, cells};
    }
}

/* What lies off the scene counts for the nearest cell. */
static struct point cell_of(struct cell_grid grid, int x, int y)
{
    return (struct point){clamp64(x >> grid.shift, 0, grid.cells.width - 1),
                          clamp64(y >> grid.shift, 0, grid.cells.height - 1)};
}

/* Counts each body in its cells, and if there are occupants to fill, files it there. */
static void file_bodies(const body_array *bodies, struct cell_grid grid, uint32_t *ends,
                        struct occupant *occupants)
{
    for (size_t i = 0; i < bodies->count; i++) {
        struct rect reach = reach_of(&bodies->items[i]);
        struct point first = cell_of(grid, reach.x, reach.y);
        struct point last = cell_of(grid, reach.x + reach.width - 1, reach.y + reach.height - 1);
        for (int y = first.y; y <= last.y; y++) {
            for (int x = first.x; x <= last.x; x++) {
                uint32_t place = ends[y * grid.cells.width + x]++;
                if (occupants)
                    occupants[place] = (struct occupant){reach, i, bodies->items[i].party};
            }
        }
    }
}

static bool pair_up(struct neighbours *neighbours, struct cell_grid grid, size_t cell,
                    const uint64_t *foes)
{
    const uint32_t *ends = neighbours->cell_ends.items;
    const struct occupant *a = neighbours->occupants.items + (cell ? ends[cell - 1] : 0);
    const struct occupant *end = neighbours->occupants.items + ends[cell];
    for (; a + 1 < end; a++) {
        for (const struct occupant *b = a + 1; b < end && b - a <= MOST_TRIES; b++) {
            struct rect shared = rect_intersect(a->reach, b->reach);
            if (rect_is_empty(shared) || !(foes[a->party] >> b->party & 1))
                continue;
            /* Two may share several cells. They pair up in the first. */
            struct point home = cell_of(grid, shared.x, shared.y);
            if ((size_t)home.y * grid.cells.width + home.x == cell &&
                !array_push(&neighbours->pairs, (struct pair){a->body, b->body}))
                return false;
        }
    }
    return true;
}

bool neighbours_find(struct neighbours *neighbours, const body_array *bodies, const uint64_t *foes,
                     struct size scene)
{
    neighbours->pairs.count = 0;
    if (bodies->count < 2)
        return true;
    struct cell_grid grid = choose_grid(bodies, scene);
    size_t cell_count = (size_t)grid.cells.width * grid.cells.height;
    if (!array_reserve(&neighbours->cell_ends, 4 * bodies->count) ||
        !array_reserve(&neighbours->pairs, PAIRS_PER_BODY * bodies->count))
        return false;
    uint32_t *ends = memset(neighbours->cell_ends.items, 0, cell_count * sizeof *ends);
    file_bodies(bodies, grid, ends, NULL);
    uint64_t total = 0;
    for (size_t cell = 0; cell < cell_count; cell++) {
        total += ends[cell];
        ends[cell] = total - ends[cell];
    }
    if (total > INT32_MAX ||
        !array_reserve(&neighbours->occupants, max64(total, 4 * bodies->count)))
        return false;
    file_bodies(bodies, grid, ends, neighbours->occupants.items);
    for (size_t cell = 0; cell < cell_count; cell++)
        if (!pair_up(neighbours, grid, cell, foes))
            return false;
    return true;
}

void neighbours_finish(struct neighbours *neighbours)
{
    free(neighbours->pairs.items);
    free(neighbours->cell_ends.items);
    free(neighbours->occupants.items);
}
