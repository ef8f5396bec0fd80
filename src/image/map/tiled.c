#include "image/map/tiled.h"

#include <math.h>
#include <string.h>

/* Tiled grows an infinite map by this many cells at a time. */
#define GROWTH_CELLS 16

static int nearest_pixel(double position)
{
    return (int)floor(fmax(-2.0 * MAX_POSITION, fmin(position, 2.0 * MAX_POSITION)) + 0.5);
}

struct tile_grid grid_of_style(struct layer_style style)
{
    color alpha = lround(style.opacity * (style.tint >> 24));
    return (struct tile_grid){
        .offset = {nearest_pixel(style.x), nearest_pixel(style.y)},
        .cells = {1, 1},
        .step = {1, 1},
        .tint = alpha << 24 | (style.tint & 0xffffff),
    };
}

static bool inherit_style(const struct element *layer, struct layer_style *style,
                          struct error *error)
{
    struct layer_style own = {.opacity = 1, .tint = COLOR_WHITE};
    if (!element_double(layer, "offsetx", -MAX_POSITION, MAX_POSITION, &own.x, error) ||
        !element_double(layer, "offsety", -MAX_POSITION, MAX_POSITION, &own.y, error) ||
        !element_double(layer, "opacity", 0, 1, &own.opacity, error) ||
        !element_color(layer, "tintcolor", &own.tint, error))
        return false;
    *style = (struct layer_style){style->x + own.x, style->y + own.y, style->opacity * own.opacity,
                                  color_multiply(style->tint, own.tint)};
    return true;
}

/* Moves *offset to at or before the map's edge. Returns the repeats needed to cover `length`. */
static int repeat_count(int *offset, int step, int length)
{
    *offset = -floor_mod(-*offset, step);
    return (length - *offset + step - 1) / step;
}

static bool read_image_layer(struct tiled *tiled, const struct element *layer,
                             struct layer_style style)
{
    if (!has_image(layer))
        return true;
    const struct bitmap *bitmap = load_image(tiled->arena, layer);
    if (!bitmap)
        return false;
    struct tile_grid grid = grid_of_style(style);
    struct size size = tiled->builder->map->native_size;
    grid.step = (struct size){bitmap->width, bitmap->height};
    if (element_attr_is(layer, "repeatx", "1"))
        grid.cells.width = repeat_count(&grid.offset.x, bitmap->width, size.width);
    if (element_attr_is(layer, "repeaty", "1"))
        grid.cells.height = repeat_count(&grid.offset.y, bitmap->height, size.height);

    struct rect whole = rect_of_size(grid.step);
    return (map_builder_add_variant(tiled->builder, &grid.single_variant) &&
            map_builder_add_frame(tiled->builder, bitmap, whole,
                                  (struct tile_transform){.box = whole}, NEVER) &&
            map_builder_add_grid(tiled->builder, grid)) ||
           element_locate_error(layer, tiled->error);
}

static bool read_group(struct tiled *tiled, const struct element *group, struct layer_style style);

static const struct {
    const char *name;
    bool (*read)(struct tiled *tiled, const struct element *layer, struct layer_style style);
} layer_kinds[] = {
    {"layer", read_tile_layer},
    {"objectgroup", read_object_layer},
    {"imagelayer", read_image_layer},
    {"group", read_group},
};

static bool read_group(struct tiled *tiled, const struct element *group, struct layer_style style)
{
    for (const struct element *layer = group->first_child; layer; layer = layer->next) {
        for (size_t i = 0; i < COUNT_OF(layer_kinds); i++) {
            if (!element_is(layer, layer_kinds[i].name))
                continue;
            struct layer_style own = style;
            int visible = 1;
            if (!element_int(layer, "visible", 0, 1, &visible, tiled->error) ||
                !inherit_style(layer, &own, tiled->error) ||
                (visible && !layer_kinds[i].read(tiled, layer, own)))
                return false;
        }
    }
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_NESTING */
static bool add_group_bounds(const struct element *group, struct rect *bounds, struct error *error)
{
    for (const struct element *layer = group->first_child; layer; layer = layer->next)
        if ((element_is(layer, "group") && !add_group_bounds(layer, bounds, error)) ||
            (element_is(layer, "layer") && !add_chunk_bounds(layer, bounds, error)))
            return false;
    return true;
}

/* Reads the map's bounds in cells. Those of an infinite map enclose all chunks, hidden ones too. */
static bool read_bounds(const struct element *root, struct rect *bounds, struct error *error)
{
    if (element_attr_is(root, "infinite", "1") && !add_group_bounds(root, bounds, error))
        return false;
    if (rect_is_empty(*bounds))
        return element_int(root, "width", 0, INT_MAX, &bounds->width, error) &&
               element_int(root, "height", 0, INT_MAX, &bounds->height, error);

    int right = bounds->x + bounds->width, bottom = bounds->y + bounds->height;
    bounds->x -= floor_mod(bounds->x, GROWTH_CELLS);
    bounds->y -= floor_mod(bounds->y, GROWTH_CELLS);
    bounds->width = right + floor_mod(-right, GROWTH_CELLS) - bounds->x;
    bounds->height = bottom + floor_mod(-bottom, GROWTH_CELLS) - bounds->y;
    return true;
}

static bool read_geometry(struct tiled *tiled, const struct element *root, struct rect *bounds)
{
    struct error *error = tiled->error;
    struct size *cell = &tiled->cell_size;
    const char *orientation = element_attr(root, "orientation");
    if (*orientation && strcmp(orientation, "orthogonal") != 0)
        return fail_element(root, error,
                            "the map is %.20s, and only orthogonal maps are drawn; export it from "
                            "Tiled as an image, and show that",
                            orientation);
    if (!element_int(root, "tilewidth", 1, MAX_SIDE, &cell->width, error) ||
        !element_int(root, "tileheight", 1, MAX_SIDE, &cell->height, error) ||
        !read_bounds(root, bounds, error))
        return false;
    if (cell->width == 0 || cell->height == 0)
        return fail_element(root, error,
                            "not a Tiled map, as it lacks tilewidth or tileheight; save one from "
                            "Tiled");
    tiled->infinite = element_attr_is(root, "infinite", "1");
    tiled->backward[0] = strstr(element_attr(root, "renderorder"), "left");
    tiled->backward[1] = strstr(element_attr(root, "renderorder"), "up");
    return check_cells(bounds->width, bounds->height, error) || element_locate_error(root, error);
}

bool tiled_read(struct map_builder *builder, struct map_arena *arena, const char *path)
{
    struct tiled tiled = {.builder = builder, .arena = arena, .error = builder->error};
    const struct element *root = element_load(arena, path, "map");
    struct rect bounds = {0};
    if (!root || !read_geometry(&tiled, root, &bounds))
        return false;
    tiled.tilesets =
        (struct tilesets){.builder = builder, .arena = arena, .cell_size = tiled.cell_size};
    struct layer_style style = {-(double)bounds.x * tiled.cell_size.width,
                                -(double)bounds.y * tiled.cell_size.height, 1, COLOR_WHITE};
    return map_builder_start(builder, (struct size){bounds.width, bounds.height},
                             tiled.cell_size) &&
           tilesets_read(&tiled.tilesets, root) && read_group(&tiled, root, style);
}
