/* The grid is built by a counting sort. Each phase is a function that returns the next phase. */
#include "engine/grid.h"

#include "engine/work.h"

#define MIN_CELL_SHIFT 3
#define MAX_CELLS_PER_BODY 4

/* A grid with more entries than this is overfull. */
#define MAX_ENTRIES_PER_BODY 32
#define SPARE_ENTRIES 65536

/* The cells that are cleared or summed between two looks at the work limit. */
#define CELLS_PER_STEP 4096

/* With more entries than this, storing one is likely to miss the caches or to cause a page fault.
 */
#define MAX_CACHED_ENTRIES 262144

/* The bounces of one tick can make a body this many times faster than the fastest was. */
#define MAX_SPEED_GAIN 3

/* The cells from `first` to `last`, inclusive. */
struct cell_range {
    struct point first, last;
};

void grid_begin(struct grid *grid, const body_array *bodies, bool for_crowd, struct size scene)
{
    grid->build = (struct grid_build){
        .bodies = bodies,
        .for_crowd = for_crowd,
        .scene = scene,
        .low = bodies->items[0].at,
        .high = bodies->items[0].at,
        .max_travel = 1,
    };
}

/*
 * A bounce can send a body in any direction, so its box grows on every side. A wall's margin also
 * covers a slow body that a fast one is about to knock towards it.
 */
static inline struct rect reach_of(const struct grid_build *build, const struct body *body)
{
    return body_box(body, body->is_wall ? MAX_SPEED_GAIN * build->max_travel : body_travel(body));
}

struct rect grid_reach(const struct grid *grid, const struct body *body)
{
    return reach_of(&grid->build, body);
}

/* A point outside the grid belongs to the nearest cell. */
static inline struct point cell_at(const struct grid_build *build, int x, int y)
{
    return (struct point){clamp64((x - build->low.x) >> build->shift, 0, build->cells.width - 1),
                          clamp64((y - build->low.y) >> build->shift, 0, build->cells.height - 1)};
}

static inline struct cell_range cells_under(const struct grid_build *build, struct rect box)
{
    return (struct cell_range){cell_at(build, box.x, box.y),
                               cell_at(build, box.x + box.width - 1, box.y + box.height - 1)};
}

static int64_t cell_count(struct cell_range range)
{
    return (int64_t)(range.last.x - range.first.x + 1) * (range.last.y - range.first.y + 1);
}

/* Chooses cells of at least 1 << `shift` pixels, and about twice as wide as the average body. */
static enum grid_phase choose_cells(struct grid *grid, int shift)
{
    struct grid_build *build = &grid->build;
    size_t body_count = build->bodies->count, max_cells = MAX_CELLS_PER_BODY * body_count;
    for (;; shift++) {
        build->cells = (struct size){((build->high.x - build->low.x) >> shift) + 1,
                                     ((build->high.y - build->low.y) >> shift) + 1};
        grid->cell_ends.count = (size_t)build->cells.width * build->cells.height;
        if ((int64_t)body_count << shift >= build->side_sum && grid->cell_ends.count <= max_cells)
            break;
    }
    build->shift = shift;
    build->entry_count = 0;
    return array_reserve(&grid->cell_ends, max_cells) ? GRID_CLEARING : GRID_NO_MEMORY;
}

static struct point clamp_to(struct size size, struct point point)
{
    return (struct point){clamp64(point.x, 0, size.width), clamp64(point.y, 0, size.height)};
}

static enum grid_phase measure(struct grid *grid, int64_t *work)
{
    struct grid_build *build = &grid->build;
    for (; build->next < build->bodies->count; build->next++, *work += WORK_PER_VISIT) {
        if (!work_is_allowed(*work))
            return GRID_MEASURING;
        const struct body *body = &build->bodies->items[build->next];
        struct point at = body->at;
        if (!body->is_wall || !build->for_crowd)
            build->side_sum += body->mask->box.width + body->mask->box.height;
        build->max_travel = max64(build->max_travel, body_travel(body));
        build->has_walls |= body->is_wall;
        build->low = (struct point){min64(build->low.x, at.x), min64(build->low.y, at.y)};
        build->high = (struct point){max64(build->high.x, at.x), max64(build->high.y, at.y)};
    }
    if (build->for_crowd) {
        build->low = clamp_to(build->scene, build->low);
        build->high = clamp_to(build->scene, build->high);
    }
    return choose_cells(grid, MIN_CELL_SHIFT);
}

/* The end of the next step through the cells, whose work is counted here. */
static size_t cell_step_end(const struct grid *grid, int64_t *work)
{
    size_t count = min64(grid->cell_ends.count - grid->build.next, CELLS_PER_STEP);
    *work += (int64_t)count * WORK_PER_ELEMENT;
    return grid->build.next + count;
}

static enum grid_phase clear(struct grid *grid, int64_t *work)
{
    size_t end = cell_step_end(grid, work);
    for (size_t cell = grid->build.next; cell < end; cell++)
        grid->cell_ends.items[cell] = 0;
    grid->build.next = end;
    return end < grid->cell_ends.count ? GRID_CLEARING : GRID_COUNTING;
}

static enum grid_phase count(struct grid *grid, int64_t *work)
{
    struct grid_build *build = &grid->build;
    uint64_t max_entries = (uint64_t)MAX_ENTRIES_PER_BODY * build->bodies->count + SPARE_ENTRIES;
    for (; build->next < build->bodies->count; build->next++, *work += WORK_PER_VISIT) {
        if (!work_is_allowed(*work))
            return GRID_COUNTING;
        const struct body *body = &build->bodies->items[build->next];
        if (body->is_wall && build->for_crowd)
            continue;
        struct cell_range range = cells_under(build, reach_of(build, body));
        build->entry_count += cell_count(range);
        if (build->entry_count > max_entries)
            return build->for_crowd ? choose_cells(grid, build->shift + 1) : GRID_OVERFULL;
        for (int y = range.first.y; y <= range.last.y; y++)
            for (int x = range.first.x; x <= range.last.x; x++)
                grid->cell_ends.items[y * build->cells.width + x]++;
        *work += cell_count(range) * WORK_PER_ELEMENT;
    }
    size_t capacity = max64(build->entry_count, MAX_CELLS_PER_BODY * build->bodies->count);
    grid->entries.count = 0;
    return array_reserve(&grid->entries, capacity) ? GRID_SUMMING : GRID_NO_MEMORY;
}

/* Turns each cell's count into the index of its first entry. Adding moves that on to its end. */
static enum grid_phase sum(struct grid *grid, int64_t *work)
{
    size_t end = cell_step_end(grid, work);
    for (size_t cell = grid->build.next; cell < end; cell++) {
        uint32_t in_cell = grid->cell_ends.items[cell];
        grid->cell_ends.items[cell] = grid->entries.count;
        grid->entries.count += in_cell;
    }
    grid->build.next = end;
    if (end < grid->cell_ends.count)
        return GRID_SUMMING;
    return grid->build.has_walls && !grid->build.for_crowd ? GRID_ADDING_WALLS : GRID_ADDING_MOVERS;
}

static enum grid_phase add(struct grid *grid, int64_t *work)
{
    const struct grid_build build = grid->build;
    bool walls = build.phase == GRID_ADDING_WALLS;
    int64_t entry_work = build.entry_count > MAX_CACHED_ENTRIES ? WORK_PER_MISS : WORK_PER_VISIT;
    size_t i = build.next;
    for (; i < build.bodies->count && work_is_allowed(*work); i++, *work += WORK_PER_VISIT) {
        const struct body *body = &build.bodies->items[i];
        if (body->is_wall != walls)
            continue;
        struct rect reach = reach_of(&build, body);
        struct cell_range range = cells_under(&build, reach);
        for (int y = range.first.y; y <= range.last.y; y++)
            for (int x = range.first.x; x <= range.last.x; x++)
                grid->entries.items[grid->cell_ends.items[y * build.cells.width + x]++] =
                    (struct grid_entry){
                        reach, i, body->group, walls, x == range.first.x, y == range.first.y};
        *work += cell_count(range) * entry_work;
    }
    grid->build.next = i;
    if (i < build.bodies->count)
        return build.phase;
    return walls ? GRID_ADDING_MOVERS : GRID_READY;
}

enum grid_phase grid_resume(struct grid *grid, int64_t *work)
{
    static enum grid_phase (*const phases[])(struct grid *, int64_t *) = {
        [GRID_MEASURING] = measure, [GRID_CLEARING] = clear,   [GRID_COUNTING] = count,
        [GRID_SUMMING] = sum,       [GRID_ADDING_WALLS] = add, [GRID_ADDING_MOVERS] = add,
    };
    struct grid_build *build = &grid->build;
    while (build->phase < GRID_READY && work_is_allowed(*work)) {
        enum grid_phase next = phases[build->phase](grid, work);
        if (next != build->phase)
            build->next = 0;
        build->phase = next;
    }
    return build->phase;
}

void grid_finish(struct grid *grid)
{
    free(grid->entries.items);
    free(grid->cell_ends.items);
}
