#include "image/map/tiled.h"

#include <math.h>
#include <string.h>

/* The editor grows an infinite map by so many cells at a time. */
#define GROWTH_CELLS 16

static int nearest_pixel(double place)
{
    return (int)floor(fmax(-2.0 * MAX_PLACE, fmin(place, 2.0 * MAX_PLACE)) + 0.5);
}

struct tile_grid patch_of(struct style style)
{
    color alpha = lround(style.opacity * (style.tint >> 24));
    return (struct tile_grid){
        .offset = {nearest_pixel(style.x), nearest_pixel(style.y)},
        .cells = {1, 1},
        .step = {1, 1},
        .tint = alpha << 24 | (style.tint & 0xffffff),
    };
}

static bool inherit(const struct element *layer, struct style *style, struct error *error)
{
    struct style own = {.opacity = 1, .tint = COLOR_WHITE};
    if (!element_real(layer, "offsetx", -MAX_PLACE, MAX_PLACE, &own.x, error) ||
        !element_real(layer, "offsety", -MAX_PLACE, MAX_PLACE, &own.y, error) ||
        !element_real(layer, "opacity", 0, 1, &own.opacity, error) ||
        !element_color(layer, "tintcolor", &own.tint, error))
        return false;
    *style = (struct style){style->x + own.x, style->y + own.y, style->opacity * own.opacity,
                            color_multiply(style->tint, own.tint)};
    return true;
}

/* Starts the repeats at or before the map's edge, and gives how many reach the other. */
static int cover(int *offset, int step, int length)
{
    *offset = -floor_mod(-*offset, step);
    return (length - *offset + step - 1) / step;
}

static bool read_image_layer(struct tiled *tiled, const struct element *layer, struct style style)
{
    if (!has_image(layer))
        return true;
    const struct bitmap *bitmap = load_image(tiled->scratch, layer);
    if (!bitmap)
        return false;
    struct tile_grid grid = patch_of(style);
    struct size size = tiled->baker->map->native_size;
    grid.step = (struct size){bitmap->width, bitmap->height};
    if (element_says(layer, "repeatx", "1"))
        grid.cells.width = cover(&grid.offset.x, bitmap->width, size.width);
    if (element_says(layer, "repeaty", "1"))
        grid.cells.height = cover(&grid.offset.y, bitmap->height, size.height);

    struct rect whole = rect_of_size(grid.step);
    return (bake_look(tiled->baker, &grid.single_variant) &&
            bake_frame(tiled->baker, bitmap, whole, (struct pose){.box = whole}, NEVER) &&
            bake_patch(tiled->baker, grid)) ||
           element_blame(layer, tiled->error);
}

static bool read_group(struct tiled *tiled, const struct element *group, struct style style);

static const struct {
    const char *name;
    bool (*read)(struct tiled *tiled, const struct element *layer, struct style style);
} layer_kinds[] = {
    {"layer", read_tile_layer},
    {"objectgroup", read_object_layer},
    {"imagelayer", read_image_layer},
    {"group", read_group},
};

static bool read_group(struct tiled *tiled, const struct element *group, struct style style)
{
    for (const struct element *layer = group->first_child; layer; layer = layer->next) {
        for (size_t i = 0; i < COUNT_OF(layer_kinds); i++) {
            if (!element_is(layer, layer_kinds[i].name))
                continue;
            struct style own = style;
            int visible = 1;
            if (!element_int(layer, "visible", 0, 1, &visible, tiled->error) ||
                !inherit(layer, &own, tiled->error) ||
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

/* In cells. An infinite map is as large as what has been painted, hidden layers included. */
static bool read_bounds(const struct element *root, struct rect *bounds, struct error *error)
{
    if (element_says(root, "infinite", "1") && !add_group_bounds(root, bounds, error))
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

static bool read_grid(struct tiled *tiled, const struct element *root, struct rect *bounds)
{
    struct error *error = tiled->error;
    struct size *cell = &tiled->cell_size;
    const char *orientation = element_text(root, "orientation");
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
    tiled->infinite = element_says(root, "infinite", "1");
    tiled->backward[0] = strstr(element_text(root, "renderorder"), "left");
    tiled->backward[1] = strstr(element_text(root, "renderorder"), "up");
    return check_cells(bounds->width, bounds->height, error) || element_blame(root, error);
}

bool tiled_read(struct baker *baker, struct scratch *scratch, const char *path)
{
    struct tiled tiled = {.baker = baker, .scratch = scratch, .error = baker->error};
    const struct element *root = element_load(scratch, path, "map");
    struct rect bounds = {0};
    if (!root || !read_grid(&tiled, root, &bounds))
        return false;
    tiled.tilesets =
        (struct tilesets){.baker = baker, .scratch = scratch, .cell_size = tiled.cell_size};
    struct style style = {-(double)bounds.x * tiled.cell_size.width,
                          -(double)bounds.y * tiled.cell_size.height, 1, COLOR_WHITE};
    return bake_start(baker, (struct size){bounds.width, bounds.height}, tiled.cell_size) &&
           tilesets_read(&tiled.tilesets, root) && read_group(&tiled, root, style);
}
