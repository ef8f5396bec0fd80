#include "image/map/tiled.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Tiled grows an infinite map by this many cells at a time. */
#define GROWTH_CELLS 16

/* The background colour is drawn as squares of about this many pixels a side. */
#define BACKGROUND_SIDE 128

static const struct layer_style plain_style = {
    .opacity = 1, .tint = COLOR_WHITE, .parallax = {1, 1}};

static int nearest_pixel(double position)
{
    return (int)floor(fmax(-2.0 * MAX_POSITION, fmin(position, 2.0 * MAX_POSITION)) + 0.5);
}

static int32_t lag_of(double parallax)
{
    return PARALLAX_ONE - lround(fmax(-MAX_PARALLAX, fmin(parallax, MAX_PARALLAX)) * PARALLAX_ONE);
}

struct tile_grid grid_of_style(struct layer_style style)
{
    color alpha = lround(style.opacity * (style.tint >> 24));
    return (struct tile_grid){
        .offset = {nearest_pixel(style.x), nearest_pixel(style.y)},
        .cells = {1, 1},
        .step = {1, 1},
        .lag = {lag_of(style.parallax[0]), lag_of(style.parallax[1])},
        .tint = alpha << 24 | (style.tint & 0xffffff),
    };
}

/* Before Tiled 0.15, an image layer had `x` and `y` in place of an offset. */
static bool read_offset(const struct element *layer, struct layer_style *style, struct error *error)
{
    bool old = element_is(layer, "imagelayer") && !*element_attr(layer, "offsetx") &&
               !*element_attr(layer, "offsety");
    return element_double(layer, old ? "x" : "offsetx", -MAX_POSITION, MAX_POSITION, &style->x,
                          error) &&
           element_double(layer, old ? "y" : "offsety", -MAX_POSITION, MAX_POSITION, &style->y,
                          error);
}

static bool inherit_style(const struct element *layer, struct layer_style *style,
                          struct error *error)
{
    struct layer_style own = plain_style;
    if (!read_offset(layer, &own, error) ||
        !element_double(layer, "opacity", 0, 1, &own.opacity, error) ||
        !element_color(layer, "tintcolor", &own.tint, error) ||
        !element_double(layer, "parallaxx", -DBL_MAX, DBL_MAX, &own.parallax[0], error) ||
        !element_double(layer, "parallaxy", -DBL_MAX, DBL_MAX, &own.parallax[1], error))
        return false;
    style->x += own.x;
    style->y += own.y;
    style->opacity *= own.opacity;
    style->tint = color_multiply(style->tint, own.tint);
    style->parallax[0] *= own.parallax[0];
    style->parallax[1] *= own.parallax[1];
    return true;
}

/* Adds a grid whose one tile is the whole bitmap, scaled to the grid's step. */
static bool add_image(struct map_builder *builder, struct tile_grid grid,
                      const struct bitmap *bitmap)
{
    return map_builder_add_variant(builder, &grid.single_variant) &&
           map_builder_add_frame(builder, bitmap, rect_of_size(bitmap_size(bitmap)),
                                 (struct tile_transform){.box = rect_of_size(grid.step)}, NEVER) &&
           map_builder_add_grid(builder, grid);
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
    grid.step = bitmap_size(bitmap);
    grid.repeats[0] = element_attr_is(layer, "repeatx", "1");
    grid.repeats[1] = element_attr_is(layer, "repeaty", "1");
    return add_image(tiled->builder, grid, bitmap) || element_locate_error(layer, tiled->error);
}

static int background_step(const struct tile_map *map, int axis)
{
    int64_t native = size_along(map->native_size, axis);
    return clamp64(BACKGROUND_SIDE * native / size_along(map->size, axis), 1, MAX_SIDE);
}

/* The background is an image of one colour that repeats on both axes and never moves. */
static bool read_background(struct tiled *tiled, const struct element *root)
{
    struct tile_map *map = tiled->builder->map;
    map->has_background = *element_attr(root, "backgroundcolor");
    if (!map->has_background || !tiled->request->background)
        return true;
    color pixel = 0;
    if (!element_color(root, "backgroundcolor", &pixel, tiled->error))
        return false;
    struct tile_grid grid = grid_of_style((struct layer_style){.opacity = 1, .tint = COLOR_WHITE});
    grid.step = (struct size){background_step(map, 0), background_step(map, 1)};
    grid.repeats[0] = grid.repeats[1] = true;
    bool added = add_image(tiled->builder, grid, &(struct bitmap){1, 1, &pixel});
    map->resampled = false; /* one colour is the same with any filter */
    return added || element_locate_error(root, tiled->error);
}

static bool read_parallax_origin(struct tiled *tiled, const struct element *root,
                                 struct layer_style style)
{
    double x = 0, y = 0;
    if (!element_double(root, "parallaxoriginx", -MAX_POSITION, MAX_POSITION, &x, tiled->error) ||
        !element_double(root, "parallaxoriginy", -MAX_POSITION, MAX_POSITION, &y, tiled->error))
        return false;
    tiled->builder->map->parallax_origin =
        (struct point){nearest_pixel(style.x + x), nearest_pixel(style.y + y)};
    return true;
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

bool tiled_read(struct map_builder *builder, struct map_arena *arena,
                const struct map_request *request)
{
    struct tiled tiled = {
        .request = request, .builder = builder, .arena = arena, .error = builder->error};
    const struct element *root = element_load(arena, request->path, "map");
    struct rect bounds = {0};
    if (!root || !read_geometry(&tiled, root, &bounds))
        return false;
    tiled.tilesets =
        (struct tilesets){.builder = builder, .arena = arena, .cell_size = tiled.cell_size};
    struct layer_style style = plain_style;
    style.x = -(double)bounds.x * tiled.cell_size.width;
    style.y = -(double)bounds.y * tiled.cell_size.height;
    return map_builder_start(builder, (struct size){bounds.width, bounds.height},
                             tiled.cell_size) &&
           read_parallax_origin(&tiled, root, style) && read_background(&tiled, root) &&
           tilesets_read(&tiled.tilesets, root) && read_group(&tiled, root, style);
}
