#include "image/map/map.h"

#include <stdlib.h>

#include "image/map/csv.h"
#include "image/map/tiled.h"

bool map_load(struct tile_map *map, const struct map_request *request, struct budget *budget,
              struct error *error)
{
    *map = (struct tile_map){0};
    struct map_arena arena = {.budget = budget, .error = error};
    struct map_builder builder = {map, request->size, request->filter, budget, error};
    bool loaded = request->tiles ? csv_read(&builder, &arena, request->path, request->tiles)
                                 : tiled_read(&builder, &arena, request);
    map_arena_finish(&arena);
    return loaded;
}

void map_finish(struct tile_map *map)
{
    for (size_t i = 0; i < map->grids.count; i++)
        free(map->grids.items[i].variants);
    for (size_t i = 0; i < map->own_pictures.count; i++)
        picture_destroy(map->own_pictures.items[i]);
    free(map->grids.items);
    free(map->variants.items);
    free(map->frames.items);
    free(map->pictures.items);
    free(map->own_pictures.items);
    *map = (struct tile_map){0};
}
