#include "engine/tile_path.h"

#include <stdlib.h>

struct path_progress tile_path_progress(const struct tile_path *path, flicks age)
{
    int64_t steps = mul_div_floor(age, path->step.den, path->step.num);
    flicks into = age - mul_div_floor(steps, path->step.num, path->step.den);
    return (struct path_progress){steps,
                                  mul_div_round(into, path->step.den * FIXED_ONE, path->step.num)};
}

static int towards(int from, int to, int64_t steps)
{
    return from + clamp64(to - from, -steps, steps);
}

static struct point cell_after(const struct tile_path *path, int64_t steps)
{
    const struct corner *corners = path->corners;
    size_t low = 0, high = path->corner_count - 2;
    steps = floor_mod(steps, max64(corners[high + 1].steps, 1));
    while (low < high) {
        size_t middle = (low + high + 1) / 2;
        if (corners[middle].steps <= steps)
            low = middle;
        else
            high = middle - 1;
    }
    struct point from = corners[low].cell, to = corners[low + 1].cell;
    steps -= corners[low].steps;
    return (struct point){towards(from.x, to.x, steps),
                          towards(from.y, to.y, max64(steps - abs(to.x - from.x), 0))};
}

static int64_t interpolate(int from_cell, int to_cell, int32_t fraction, int cells, int pixels)
{
    int64_t from = (int64_t)from_cell * pixels / cells, to = (int64_t)to_cell * pixels / cells;
    return from * FIXED_ONE + (to - from) * fraction;
}

struct path_place tile_path_place(const struct tile_path *path, struct path_progress leader,
                                  int64_t behind, struct size cells, struct size pixels)
{
    struct point from = cell_after(path, leader.steps - behind);
    struct point to = cell_after(path, leader.steps - behind + 1);
    return (struct path_place){
        {interpolate(from.x, to.x, leader.fraction, cells.width, pixels.width),
         interpolate(from.y, to.y, leader.fraction, cells.height, pixels.height)},
        to.x - from.x};
}
