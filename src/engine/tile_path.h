/* A closed route over the cells of a map, and where a team that marches on it stands. */
#pragma once

#include <stddef.h>

#include "base/flicks.h"
#include "base/rect.h"

/* From one corner to the next, a route goes along the row first and then along the column. */
struct corner {
    struct point cell;
    int64_t steps; /* from the first corner to this one */
};

struct tile_path {
    /* The first corner is repeated at the end, with the length of a lap. */
    const struct corner *corners;
    size_t corner_count; /* 0 if there is no route */
    struct ratio step;   /* the time for a cell, in flicks */
    uint32_t map;        /* an index into the plan's layers */
};

/* How far the leader has come: whole steps, and a part of the next in 65536ths. */
struct path_progress {
    int64_t steps;
    int32_t part;
};

struct path_progress tile_path_progress(const struct tile_path *path, flicks age);

/* The top left of one who is some steps behind the leader, on a map of these cells and pixels. */
struct point tile_path_position(const struct tile_path *path, struct path_progress leader,
                                int64_t behind, struct size cells, struct size pixels);
