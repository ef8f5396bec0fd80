/* From a Tiled map or a CSV file to a tile map. */
#pragma once

#include "base/tile_map.h"
#include "image/frame_set.h"

struct map_request {
    const char *path;
    const struct frame_set *tiles; /* what a CSV file's numbers count; NULL for a Tiled map */
    struct size size;              /* unless empty, what the map is stretched to */
    int filter;                    /* an enum filter */
};

/* Errors name the file. Finish the map either way. */
bool map_load(struct tile_map *map, const struct map_request *request, struct budget *budget,
              struct error *error);
void map_finish(struct tile_map *map);
