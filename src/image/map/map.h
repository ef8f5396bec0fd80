/* Loads a tile map from a Tiled map or a CSV file. */
#pragma once

#include "base/tile_map.h"
#include "image/frame_set.h"

struct map_request {
    const char *path;
    const struct frame_set *tiles; /* the tiles of a CSV map; NULL for a Tiled map */
    struct size size;              /* if not empty, the map is stretched to this */
    int filter;                    /* an enum filter */
    bool background;               /* draw a Tiled map's background colour */
};

/* Errors name the file. Call map_finish() even on failure. */
bool map_load(struct tile_map *map, const struct map_request *request, struct budget *budget,
              struct error *error);
void map_finish(struct tile_map *map);
