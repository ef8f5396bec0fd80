#include "engine/neighbours.h"

#include "engine/work.h"

/* A tick with more pairs than this is crowded. */
#define MAX_PAIRS_PER_BODY 8
#define SPARE_PAIRS 2048

/* For one body against one run: the boxes that are tested, and how many of them may intersect. */
struct limits {
    size_t candidates;
    int partners;
};

/* A tick that goes over these limits is crowded. */
static const struct limits full_limits = {.candidates = 512, .partners = 48};

/* A crowded tick ignores what lies beyond these. */
static const struct limits crowd_limits = {.candidates = 32, .partners = 6};

/* The entries of one cell that are of the same group, and are all walls or all moving. */
struct run {
    const struct grid_entry *first, *end;
};

enum pairing {
    PAIRING_DONE,
    PAIRING_UNFINISHED,
    PAIRING_CROWDED,
    PAIRING_NO_MEMORY,
};

static enum neighbours_phase start_search(struct neighbours *neighbours, bool crowded)
{
    neighbours->crowded = crowded;
    neighbours->pairs.count = neighbours->wall_pairs.count = 0;
    neighbours->cursor = (struct pairing_cursor){0};
    grid_begin(&neighbours->grid, neighbours->query.bodies, crowded, neighbours->query.scene);
    return NEIGHBOURS_BUILDING_GRID;
}

void neighbours_begin(struct neighbours *neighbours, struct neighbour_query query)
{
    neighbours->query = query;
    neighbours->phase = start_search(neighbours, false);
    /* Room for the usual numbers, so that a steady scene does not allocate. */
    size_t count = query.bodies->count, spare = 2 * (size_t)full_limits.partners;
    if (!array_reserve(&neighbours->pairs, MAX_PAIRS_PER_BODY * count + spare) ||
        !array_reserve(&neighbours->wall_pairs, count + spare))
        neighbours->phase = NEIGHBOURS_DONE;
}

static enum neighbours_phase build_grid(struct neighbours *neighbours, int64_t *work)
{
    switch (grid_resume(&neighbours->grid, work)) {
    case GRID_READY:
        return NEIGHBOURS_PAIRING_CELLS;
    case GRID_OVERFULL:
        return start_search(neighbours, true);
    case GRID_NO_MEMORY:
        return NEIGHBOURS_DONE;
    default:
        return NEIGHBOURS_BUILDING_GRID;
    }
}

static bool groups_collide(const struct neighbours *neighbours, int a, int b)
{
    return neighbours->query.collision_masks[a] >> b & 1;
}

/* 1 or 0, computed without a branch, because these branches are unpredictable. */
static int boxes_intersect(struct rect a, struct rect b)
{
    return (a.x < b.x + b.width) & (b.x < a.x + a.width) & (a.y < b.y + b.height) &
           (b.y < a.y + a.height);
}

static struct pair pair_of(uint32_t a, uint32_t b)
{
    return (struct pair){min64(a, b), max64(a, b)};
}

static bool share_run(const struct grid_entry *a, const struct grid_entry *b)
{
    return a->group == b->group && a->is_wall == b->is_wall;
}

/* A cell can hold every body, so the run's end is found by bisection. */
static struct run run_from(const struct grid_entry *first, const struct grid_entry *cell_end)
{
    const struct grid_entry *inside = first, *outside = cell_end - 1;
    if (share_run(first, outside))
        return (struct run){first, cell_end};
    while (outside - inside > 1) {
        const struct grid_entry *middle = inside + (outside - inside) / 2;
        *(share_run(first, middle) ? &inside : &outside) = middle;
    }
    return (struct run){first, outside};
}

static size_t run_length(struct run run)
{
    return run.end - run.first;
}

/* Pairs an entry with up to `max_partners` candidates. False if that leaves some untested. */
static bool pair_entry(pair_array *pairs, struct grid_entry entry, struct run candidates,
                       int max_partners, int64_t *work)
{
    const struct grid_entry *other = candidates.first;
    size_t count = pairs->count;
    for (int partners = 0; other < candidates.end && partners < max_partners; other++) {
        int intersect = boxes_intersect(entry.reach, other->reach);
        pairs->items[count] = pair_of(entry.body, other->body);
        /* Two bodies can share several cells. The pair is kept only in the first of them. */
        count += intersect & (entry.starts_column | other->starts_column) &
                 (entry.starts_row | other->starts_row);
        partners += intersect;
    }
    pairs->count = count;
    *work += WORK_PER_VISIT + (other - candidates.first) * 2 * WORK_PER_ELEMENT;
    return other == candidates.end;
}

/* In a crowd: the part of a run that is tested, which starts at a place that `index` chooses. */
static struct run crowd_candidates(struct run run, size_t index)
{
    if (run_length(run) <= crowd_limits.candidates)
        return run;
    run.first += index % (run_length(run) - crowd_limits.candidates + 1);
    return (struct run){run.first, run.first + crowd_limits.candidates};
}

/* Each entry of the longer run takes partners from the shorter, so a lone body meets them all. */
static enum pairing pair_runs(struct neighbours *neighbours, struct run a, struct run b,
                              int64_t *work)
{
    bool crowded = neighbours->crowded, same = a.first == b.first;
    int max_partners = crowded ? crowd_limits.partners : full_limits.partners;
    pair_array *pairs = a.first->is_wall ? &neighbours->wall_pairs : &neighbours->pairs;
    struct run longer = run_length(a) < run_length(b) ? b : a;
    struct run shorter = run_length(a) < run_length(b) ? a : b;
    if (!crowded && run_length(shorter) > full_limits.candidates)
        return PAIRING_CROWDED;

    for (size_t i = neighbours->cursor.paired; i < run_length(longer) - same; i++) {
        if (!work_is_allowed(*work)) {
            neighbours->cursor.paired = i;
            return PAIRING_UNFINISHED;
        }
        if (pairs->capacity <= pairs->count + max_partners &&
            !array_reserve(pairs, 2 * (pairs->count + max_partners)))
            return PAIRING_NO_MEMORY;
        const struct grid_entry *entry = &longer.first[i];
        struct run candidates = {same ? entry + 1 : shorter.first, shorter.end};
        if (crowded)
            candidates = crowd_candidates(candidates, same ? 0 : i);
        if (!pair_entry(pairs, *entry, candidates, max_partners, work) && !crowded)
            return PAIRING_CROWDED;
    }
    neighbours->cursor.paired = 0;
    size_t max_pairs = MAX_PAIRS_PER_BODY * neighbours->query.bodies->count + SPARE_PAIRS;
    bool too_many = neighbours->pairs.count + neighbours->wall_pairs.count > max_pairs;
    return too_many && !crowded ? PAIRING_CROWDED : PAIRING_DONE;
}

/* Pairs each run of the cursor's cell with itself and with the runs after it. */
static enum pairing pair_cell(struct neighbours *neighbours, int64_t *work)
{
    struct pairing_cursor *cursor = &neighbours->cursor;
    const struct grid_entry *entries = neighbours->grid.entries.items;
    size_t end = neighbours->grid.cell_ends.items[cursor->cell];
    while (cursor->first_run + 1 < end) {
        struct run a = run_from(entries + cursor->first_run, entries + end);
        while (cursor->second_run < end) {
            struct run b = run_from(entries + cursor->second_run, entries + end);
            *work += WORK_PER_VISIT;
            if (!b.first->is_wall && groups_collide(neighbours, a.first->group, b.first->group)) {
                enum pairing result = pair_runs(neighbours, a, b, work);
                if (result != PAIRING_DONE)
                    return result;
            }
            cursor->second_run = b.end - entries;
        }
        cursor->first_run = cursor->second_run = a.end - entries;
    }
    cursor->first_run = cursor->second_run = end;
    *work += WORK_PER_ELEMENT;
    return PAIRING_DONE;
}

static enum neighbours_phase pair_cells(struct neighbours *neighbours, int64_t *work)
{
    for (; neighbours->cursor.cell < neighbours->grid.cell_ends.count; neighbours->cursor.cell++) {
        enum pairing result =
            work_is_allowed(*work) ? pair_cell(neighbours, work) : PAIRING_UNFINISHED;
        if (result == PAIRING_CROWDED)
            return start_search(neighbours, true);
        if (result != PAIRING_DONE)
            return result == PAIRING_UNFINISHED ? NEIGHBOURS_PAIRING_CELLS : NEIGHBOURS_DONE;
    }
    if (!neighbours->crowded || !neighbours->grid.build.has_walls)
        return NEIGHBOURS_DONE;
    wall_set_begin(&neighbours->walls, neighbours->query.bodies, neighbours->query.group_count);
    return NEIGHBOURS_LISTING_WALLS;
}

static enum neighbours_phase list_walls(struct neighbours *neighbours, int64_t *work)
{
    enum wall_set_phase phase = wall_set_resume(&neighbours->walls, work);
    if (phase < WALL_SET_READY)
        return NEIGHBOURS_LISTING_WALLS;
    return phase == WALL_SET_READY ? NEIGHBOURS_PAIRING_WALLS : NEIGHBOURS_DONE;
}

static enum neighbours_phase pair_walls(struct neighbours *neighbours, int64_t *work)
{
    const body_array *bodies = neighbours->query.bodies;
    const struct wall_set *set = &neighbours->walls;
    for (size_t *i = &neighbours->cursor.body; *i < bodies->count; ++*i, *work += WORK_PER_VISIT) {
        if (!work_is_allowed(*work))
            return NEIGHBOURS_PAIRING_WALLS;
        const struct body *body = &bodies->items[*i];
        struct rect reach = grid_reach(&neighbours->grid, body);
        for (size_t n = 0; !body->is_wall && n < set->walls.count; n++, *work += WORK_PER_VISIT) {
            const struct body *wall = &bodies->items[set->walls.items[n]];
            if (groups_collide(neighbours, wall->group, body->group) &&
                boxes_intersect(reach, grid_reach(&neighbours->grid, wall)) &&
                !array_push(&neighbours->wall_pairs, pair_of(*i, set->walls.items[n])))
                return NEIGHBOURS_DONE;
        }
    }
    return NEIGHBOURS_DONE;
}

bool neighbours_resume(struct neighbours *neighbours, int64_t *work)
{
    static enum neighbours_phase (*const phases[])(struct neighbours *, int64_t *) = {
        [NEIGHBOURS_BUILDING_GRID] = build_grid,
        [NEIGHBOURS_PAIRING_CELLS] = pair_cells,
        [NEIGHBOURS_LISTING_WALLS] = list_walls,
        [NEIGHBOURS_PAIRING_WALLS] = pair_walls,
    };
    while (neighbours->phase != NEIGHBOURS_DONE && work_is_allowed(*work))
        neighbours->phase = phases[neighbours->phase](neighbours, work);
    return neighbours->phase == NEIGHBOURS_DONE;
}

void neighbours_finish(struct neighbours *neighbours)
{
    free(neighbours->pairs.items);
    free(neighbours->wall_pairs.items);
    grid_finish(&neighbours->grid);
    wall_set_finish(&neighbours->walls);
}
