#include "engine/neighbours.h"

#include <stdlib.h>
#include <string.h>

/* Bodies in one heap, as when all start at one place, are not all paired with each other. */
#define MOST_PARTNERS 48
#define PAIRS_PER_BODY 8

/* How many times faster than the fastest a body may become by the bounces of one tick. */
#define MOST_GAIN 3

struct cell_grid {
    struct point origin;
    int shift;
    struct size cells;
    int wall_margin;
};

/* A cell's occupants of one party that are all walls, or all not. */
struct run {
    const struct occupant *first, *end;
};

static int travel_of(const struct body *body)
{
    return max64(abs(body->next.x - body->at.x), abs(body->next.y - body->at.y));
}

/*
 * Its box, grown on every side by a tick's travel, since a bounce may send it any way. A wall must
 * also be found by a slow neighbour that a fast one is about to hit.
 */
static struct rect reach_of(const struct body *body, struct cell_grid grid)
{
    int margin = body->is_wall ? grid.wall_margin : travel_of(body);
    struct rect box = body->picture->box;
    return (struct rect){body->at.x + box.x - margin, body->at.y + box.y - margin,
                         box.width + 2 * margin, box.height + 2 * margin};
}

/* Over all the bodies: cells about twice as wide as the average one, and at most four for each. */
static struct cell_grid choose_grid(const body_array *bodies)
{
    int64_t sides = 0, longest_travel = 1;
    struct point low = bodies->items[0].at, high = low;
    for (const struct body *body = bodies->items; body < bodies->items + bodies->count; body++) {
        sides += body->picture->box.width + body->picture->box.height;
        longest_travel = max64(longest_travel, travel_of(body));
        low = (struct point){min64(low.x, body->at.x), min64(low.y, body->at.y)};
        high = (struct point){max64(high.x, body->at.x), max64(high.y, body->at.y)};
    }
    for (int shift = 3;; shift++) {
        struct size cells = {((high.x - low.x) >> shift) + 1, ((high.y - low.y) >> shift) + 1};
        if ((int64_t)bodies->count << shift >= sides &&
            (size_t)cells.width * cells.height <= 4 * bodies->count)
            return (struct cell_grid){low, shift, cells, MOST_GAIN * longest_travel};
    }
}

/* What lies off the grid counts for the nearest cell. */
static struct point cell_of(struct cell_grid grid, int x, int y)
{
    return (struct point){clamp64((x - grid.origin.x) >> grid.shift, 0, grid.cells.width - 1),
                          clamp64((y - grid.origin.y) >> grid.shift, 0, grid.cells.height - 1)};
}

/* Counts the walls, or the others, in their cells; and if there are occupants, files them there. */
static void file_bodies(const body_array *bodies, bool walls, struct cell_grid grid, uint32_t *ends,
                        struct occupant *occupants)
{
    for (size_t i = 0; i < bodies->count; i++) {
        const struct body *body = &bodies->items[i];
        if (body->is_wall != walls)
            continue;
        struct rect reach = reach_of(body, grid);
        struct point first = cell_of(grid, reach.x, reach.y);
        struct point last = cell_of(grid, reach.x + reach.width - 1, reach.y + reach.height - 1);
        for (int y = first.y; y <= last.y; y++) {
            for (int x = first.x; x <= last.x; x++) {
                uint32_t place = ends[y * grid.cells.width + x]++;
                if (occupants)
                    occupants[place] = (struct occupant){
                        reach, i, body->collision_index, walls, x == first.x, y == first.y};
            }
        }
    }
}

static struct run run_from(const struct occupant *first, const struct occupant *cell_end)
{
    struct run run = {first, first};
    while (run.end < cell_end && run.end->collision_index == first->collision_index &&
           run.end->is_wall == first->is_wall)
        run.end++;
    return run;
}

static int reaches_meet(struct rect a, struct rect b)
{
    return (a.x < b.x + b.width) & (b.x < a.x + a.width) & (a.y < b.y + b.height) &
           (b.y < a.y + a.height);
}

/* Partners come from the shorter run, so that a heap never hides a lone body from its sprites. */
static bool pair_runs(pair_array *pairs, struct run earlier, struct run later)
{
    bool same = earlier.first == later.first;
    bool swapped = earlier.end - earlier.first < later.end - later.first;
    struct run many = swapped ? later : earlier, few = swapped ? earlier : later;
    for (const struct occupant *a = many.first; a < many.end; a++) {
        if (pairs->capacity <= pairs->count + MOST_PARTNERS &&
            !array_reserve(pairs, 2 * (pairs->count + MOST_PARTNERS)))
            return false;
        const struct occupant *b = same ? a + 1 : few.first;
        for (int partners = 0; b < few.end && partners < MOST_PARTNERS; b++) {
            /* Without a branch, since no processor can guess these. Of the cells that two share,
             * they pair up in the first. */
            int meet = reaches_meet(a->reach, b->reach);
            pairs->items[pairs->count] =
                (struct pair){min64(a->body, b->body), max64(a->body, b->body)};
            pairs->count +=
                meet & (a->starts_column | b->starts_column) & (a->starts_row | b->starts_row);
            partners += meet;
        }
    }
    return true;
}

static bool pair_up(struct neighbours *neighbours, size_t cell, const uint64_t *collision_mask)
{
    const uint32_t *ends = neighbours->cell_ends.items;
    const struct occupant *first = neighbours->occupants.items + (cell ? ends[cell - 1] : 0);
    const struct occupant *end = neighbours->occupants.items + ends[cell];
    for (struct run a = {first, first}; a.end + 1 < end;) {
        a = run_from(a.end, end);
        pair_array *pairs = a.first->is_wall ? &neighbours->wall_pairs : &neighbours->pairs;
        for (struct run b = a; b.first < end; b = run_from(b.end, end))
            if (!b.first->is_wall &&
                collision_mask[a.first->collision_index] >> b.first->collision_index & 1 &&
                !pair_runs(pairs, a, b))
                return false;
    }
    return true;
}

bool neighbours_find(struct neighbours *neighbours, const body_array *bodies,
                     const uint64_t *collision_mask)
{
    neighbours->pairs.count = neighbours->wall_pairs.count = 0;
    if (bodies->count < 2)
        return true;
    struct cell_grid grid = choose_grid(bodies);
    size_t cell_count = (size_t)grid.cells.width * grid.cells.height;
    if (!array_reserve(&neighbours->cell_ends, 4 * bodies->count) ||
        !array_reserve(&neighbours->pairs,
                       PAIRS_PER_BODY * bodies->count + 2 * (size_t)MOST_PARTNERS) ||
        !array_reserve(&neighbours->wall_pairs, bodies->count + 2 * (size_t)MOST_PARTNERS))
        return false;
    uint32_t *ends = memset(neighbours->cell_ends.items, 0, cell_count * sizeof *ends);
    file_bodies(bodies, true, grid, ends, NULL);
    file_bodies(bodies, false, grid, ends, NULL);
    uint64_t total = 0;
    for (size_t cell = 0; cell < cell_count; cell++) {
        total += ends[cell];
        ends[cell] = total - ends[cell];
    }
    if (total > INT32_MAX ||
        !array_reserve(&neighbours->occupants, max64(total, 4 * bodies->count)))
        return false;
    file_bodies(bodies, true, grid, ends, neighbours->occupants.items);
    file_bodies(bodies, false, grid, ends, neighbours->occupants.items);
    for (size_t cell = 0; cell < cell_count; cell++)
        if (!pair_up(neighbours, cell, collision_mask))
            return false;
    return true;
}

void neighbours_finish(struct neighbours *neighbours)
{
    free(neighbours->pairs.items);
    free(neighbours->wall_pairs.items);
    free(neighbours->cell_ends.items);
    free(neighbours->occupants.items);
}
