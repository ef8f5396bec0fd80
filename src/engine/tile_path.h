/* A closed path over the cells of a map, and the positions of sprites that follow it in a line. */
#pragma once

#include <stddef.h>

#include "base/flicks.h"
#include "base/transform.h"

/* From one corner to the next, a path goes along the row first and then along the column. */
struct corner {
    struct point cell;
    int64_t steps; /* from the first corner to this one */
};

struct tile_path {
    /* The first corner is repeated at the end, with the length of the whole path. */
    const struct corner *corners;
    size_t corner_count; /* 0 if there is no path */
    struct ratio step;   /* the time to move one cell, in flicks */
    uint32_t map;        /* an index into the plan's layers */
};

/* How far the first sprite has moved: whole steps, and a fraction of the next in 65536ths. */
struct path_progress {
    int64_t steps;
    int32_t fraction;
};

struct path_progress tile_path_progress(const struct tile_path *path, flicks age);

/* Where a sprite on a path is, and which way it is going. */
struct path_place {
    struct fine_point position; /* of its top left, from that of the map */
    int direction;              /* below 0 to the left, above 0 to the right */
};

/* The place of the sprite `behind` steps behind the first. The sizes are those of the map. */
struct path_place tile_path_place(const struct tile_path *path, struct path_progress leader,
                                  int64_t behind, struct size cells, struct size pixels);
