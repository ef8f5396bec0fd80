#include "image/map/map_builder.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/draw_list.h"
#include "image/scale.h"
#include "image/to_picture.h"

bool check_cells(int64_t columns, int64_t rows, struct error *error)
{
    if (columns >= 1 && rows >= 1 && columns <= MAX_MAP_CELLS && rows <= MAX_MAP_CELLS)
        return true;
    return fail_input(error,
                      "the map is %" PRId64 "x%" PRId64 " cells; the limit is 1 to %d cells a side",
                      columns, rows, MAX_MAP_CELLS);
}

bool map_builder_start(struct map_builder *builder, struct size cells, struct size cell_size)
{
    struct tile_map *map = builder->map;
    map->cells = cells;
    map->native_size =
        (struct size){cells.width * cell_size.width, cells.height * cell_size.height};
    map->size = builder->stretch_to.width > 0 ? builder->stretch_to : map->native_size;
    uint32_t none;
    return map_builder_add_variant(builder, &none);
}

bool map_builder_add_variant(struct map_builder *builder, uint32_t *variant)
{
    struct tile_map *map = builder->map;
    *variant = map->variants.count;
    return array_push(&map->variants, (struct tile_variant){.first_frame = map->frames.count}) ||
           fail_memory(builder->error);
}

static bool list_picture(struct map_builder *builder, struct picture *picture, uint32_t *index)
{
    struct tile_map *map = builder->map;
    if (map->pictures.count == MAX_BATCH_PICTURES)
        return fail_input(builder->error, "the map has too many different tiles; split it");
    *index = map->pictures.count;
    return array_push(&map->pictures, picture) || fail_memory(builder->error);
}

/* Adds `part` of a bitmap, scaled to `rect`. */
static bool add_picture(struct map_builder *builder, const struct bitmap *bitmap, struct rect part,
                        struct rect rect, enum filter filter, uint32_t *index)
{
    struct tile_map *map = builder->map;
    if (!array_reserve(&map->own_pictures, map->own_pictures.count + 1))
        return fail_memory(builder->error);

    struct size size = rect_size(rect);
    struct bitmap scaled;
    if (!bitmap_scale(bitmap, part, size, filter, &scaled, builder->budget, builder->error))
        return false;
    struct picture *picture =
        bitmap_move_to_picture(&scaled, rect_of_size(size), (struct point){rect.x, rect.y},
                               builder->budget, builder->error);
    if (!picture)
        return false;
    map->own_pictures.items[map->own_pictures.count++] = picture;
    return list_picture(builder, picture, index);
}

/* Adds a picture for each size that the frame can have in the stretched map. */
static bool add_pictures(struct map_builder *builder, const struct bitmap *bitmap, struct rect part,
                         struct tile_frame *frame)
{
    int64_t min[2], max[2];
    for (int axis = 0; axis < 2; axis++) {
        min[axis] = tile_map_stretch(builder->map, axis, rect_along(frame->box, axis));
        max[axis] = -tile_map_stretch(builder->map, axis, -rect_along(frame->box, axis));
        if (max[axis] > MAX_SIDE)
            return fail_input(builder->error,
                              "a tile is stretched past the limit of %d pixels a side; give the "
                              "map a smaller size",
                              MAX_SIDE);
    }
    frame->drawn_size = (struct size){min[0], min[1]};
    for (int width = max64(min[0], 1); width <= max[0]; width++) {
        for (int height = max64(min[1], 1); height <= max[1]; height++) {
            builder->map->resampled |= width != part.width || height != part.height;
            if (!add_picture(builder, bitmap, part, (struct rect){0, 0, width, height},
                             builder->filter, &frame->pictures[width - min[0]][height - min[1]]))
                return false;
        }
    }
    return true;
}

static struct tile_variant *latest_variant(const struct map_builder *builder)
{
    return &builder->map->variants.items[builder->map->variants.count - 1];
}

static bool append_frame(struct map_builder *builder, struct tile_frame frame)
{
    if (!array_push(&builder->map->frames, frame))
        return fail_memory(builder->error);
    latest_variant(builder)->frame_count++;
    return true;
}

bool map_builder_add_frame(struct map_builder *builder, const struct bitmap *bitmap,
                           struct rect part, struct tile_transform transform, flicks duration)
{
    struct tile_map *map = builder->map;
    flicks start =
        latest_variant(builder)->frame_count ? map->frames.items[map->frames.count - 1].until : 0;
    struct tile_frame frame = {.until = add_saturated(start, duration), .box = transform.box};
    if (tile_transform_is_upright(&transform))
        return add_pictures(builder, bitmap, part, &frame) && append_frame(builder, frame);

    struct bitmap transformed;
    if (!tile_transform_apply(&transform, bitmap, part, builder->filter, &transformed,
                              builder->budget, builder->error))
        return false;
    frame.box = transform.box;
    map->resampled |= transform.degrees != 0;
    bool added =
        add_pictures(builder, &transformed, rect_of_size(bitmap_size(&transformed)), &frame) &&
        append_frame(builder, frame);
    bitmap_finish(&transformed, builder->budget);
    return added;
}

bool map_builder_add_shared_frame(struct map_builder *builder, struct picture *picture,
                                  struct rect box)
{
    struct tile_frame frame = {.until = NEVER, .box = box, .drawn_size = rect_size(box)};
    return list_picture(builder, picture, &frame.pictures[0][0]) && append_frame(builder, frame);
}

struct tile_grid *map_builder_add_grid(struct map_builder *builder, struct tile_grid grid)
{
    struct tile_map *map = builder->map;
    size_t count = grid.single_variant ? 0 : (size_t)grid.cells.width * grid.cells.height;
    if (!budget_reserve(builder->budget, sizeof grid + count * sizeof *grid.variants,
                        builder->error))
        return NULL;
    map_builder_use_variant(builder, &grid, grid.single_variant);
    grid.variants = count ? calloc(count, sizeof *grid.variants) : NULL;
    if ((grid.variants || count == 0) && array_push(&map->grids, grid))
        return &map->grids.items[map->grids.count - 1];
    free(grid.variants);
    (void)fail_memory(builder->error);
    return NULL;
}

/*
 * Finds native pixels, relative to `offset`, that cover a span of drawn pixels once they are
 * stretched. Makes *from relative to the first of them.
 */
static void cover_span(const struct tile_map *map, int axis, int offset, int *from, int length,
                       int *native_from, int *native_length)
{
    int64_t native = size_along(map->native_size, axis), drawn = size_along(map->size, axis);
    int64_t start = tile_map_stretch(map, axis, offset) + *from;
    int64_t first = floor_div(start * native, drawn);
    *native_from = first - offset;
    *native_length = -floor_div(-(start + length) * native, drawn) - first;
    *from = start - tile_map_stretch(map, axis, first);
}

bool map_builder_add_drawn(struct map_builder *builder, struct tile_grid grid,
                           const struct bitmap *bitmap, struct rect rect)
{
    struct tile_map *map = builder->map;
    struct tile_frame frame = {.until = NEVER, .drawn_size = {INT_MAX, INT_MAX}}; /* one picture */
    cover_span(map, 0, grid.offset.x, &rect.x, rect.width, &frame.box.x, &frame.box.width);
    cover_span(map, 1, grid.offset.y, &rect.y, rect.height, &frame.box.y, &frame.box.height);
    if (!add_picture(builder, bitmap, rect_of_size(bitmap_size(bitmap)), rect, FILTER_SMOOTH,
                     &frame.pictures[0][0]) ||
        !map_builder_add_variant(builder, &grid.single_variant) || !append_frame(builder, frame))
        return false;
    return map_builder_add_grid(builder, grid);
}

void map_builder_use_variant(const struct map_builder *builder, struct tile_grid *grid,
                             uint32_t variant)
{
    struct tile_variant frames = builder->map->variants.items[variant];
    for (uint32_t i = 0; i < frames.frame_count; i++)
        grid->bounds =
            rect_union(grid->bounds, builder->map->frames.items[frames.first_frame + i].box);
    grid->animated |= frames.frame_count > 1;
}
