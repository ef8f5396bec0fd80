#include "image/map/bake.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/draw_list.h"
#include "image/scale.h"

bool check_cells(int64_t columns, int64_t rows, struct error *error)
{
    if (columns >= 1 && rows >= 1 && columns <= MAX_MAP_CELLS && rows <= MAX_MAP_CELLS)
        return true;
    return fail_input(error,
                      "the map is %" PRId64 "x%" PRId64 " cells; the limit is 1 to %d cells a side",
                      columns, rows, MAX_MAP_CELLS);
}

bool bake_start(struct baker *baker, struct size cells, struct size cell_size)
{
    struct tile_map *map = baker->map;
    map->cells = cells;
    map->native_size =
        (struct size){cells.width * cell_size.width, cells.height * cell_size.height};
    map->size = baker->stretch_to.width > 0 ? baker->stretch_to : map->native_size;
    uint32_t none;
    return bake_look(baker, &none);
}

bool bake_look(struct baker *baker, uint32_t *variant)
{
    struct tile_map *map = baker->map;
    *variant = map->variants.count;
    return array_push(&map->variants, (struct tile_variant){.first_frame = map->frames.count}) ||
           fail_memory(baker->error);
}

static bool add_picture(struct baker *baker, const struct bitmap *bitmap, struct size size,
                        uint32_t *index)
{
    struct tile_map *map = baker->map;
    if (map->pictures.count == MAX_BATCH_PICTURES)
        return fail_input(baker->error, "the map has too many different tiles; split it");
    if (!budget_reserve(baker->budget, picture_bytes(size), baker->error))
        return false;
    if (!array_reserve(&map->pictures, map->pictures.count + 1))
        return fail_memory(baker->error);

    struct bitmap scaled;
    if (!bitmap_scale(bitmap, (struct rect){0, 0, bitmap->width, bitmap->height}, size,
                      baker->filter, &scaled, baker->budget, baker->error))
        return false;
    struct picture *picture = picture_create(&scaled, rect_of_size(size), (struct point){0});
    bitmap_finish(&scaled, baker->budget);
    if (!picture)
        return fail_memory(baker->error);
    *index = map->pictures.count++;
    map->pictures.items[*index] = picture;
    return true;
}

/* One picture for each size that the frame can come out at. */
static bool add_pictures(struct baker *baker, const struct bitmap *bitmap, struct tile_frame *frame)
{
    int64_t least[2], most[2];
    for (int axis = 0; axis < 2; axis++) {
        least[axis] = tile_map_stretch(baker->map, axis, rect_along(frame->box, axis));
        most[axis] = -tile_map_stretch(baker->map, axis, -rect_along(frame->box, axis));
        if (most[axis] > MAX_SIDE)
            return fail_input(baker->error,
                              "a tile is stretched past the limit of %d pixels a side; give the "
                              "map a smaller size",
                              MAX_SIDE);
    }
    frame->drawn_size = (struct size){least[0], least[1]};
    for (int width = max64(least[0], 1); width <= most[0]; width++)
        for (int height = max64(least[1], 1); height <= most[1]; height++)
            if (!add_picture(baker, bitmap, (struct size){width, height},
                             &frame->pictures[width - least[0]][height - least[1]]))
                return false;
    return true;
}

bool bake_frame(struct baker *baker, const struct bitmap *bitmap, struct rect part,
                struct pose pose, flicks duration)
{
    struct tile_map *map = baker->map;
    struct tile_variant *variant = &map->variants.items[map->variants.count - 1];
    flicks start = variant->frame_count ? map->frames.items[map->frames.count - 1].until : 0;
    struct tile_frame frame = {.until = add_saturated(start, duration)};

    struct bitmap posed;
    if (!pose_apply(&pose, bitmap, part, baker->filter, &posed, baker->budget, baker->error))
        return false;
    frame.box = pose.box;
    bool added = add_pictures(baker, &posed, &frame) &&
                 (array_push(&map->frames, frame) || fail_memory(baker->error));
    bitmap_finish(&posed, baker->budget);
    variant->frame_count += added;
    return added;
}

struct tile_grid *bake_patch(struct baker *baker, struct tile_grid grid)
{
    struct tile_map *map = baker->map;
    size_t count = grid.single_variant ? 0 : (size_t)grid.cells.width * grid.cells.height;
    if (!budget_reserve(baker->budget, sizeof grid + count * sizeof *grid.variants, baker->error))
        return NULL;
    bake_use(baker, &grid, grid.single_variant);
    grid.variants = count ? calloc(count, sizeof *grid.variants) : NULL;
    if ((grid.variants || count == 0) && array_push(&map->grids, grid))
        return &map->grids.items[map->grids.count - 1];
    free(grid.variants);
    (void)fail_memory(baker->error);
    return NULL;
}

void bake_use(const struct baker *baker, struct tile_grid *grid, uint32_t variant)
{
    struct tile_variant frames = baker->map->variants.items[variant];
    for (uint32_t i = 0; i < frames.frame_count; i++)
        grid->bounds =
            rect_union(grid->bounds, baker->map->frames.items[frames.first_frame + i].box);
    grid->animated |= frames.frame_count > 1;
}
