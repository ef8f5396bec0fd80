/* Reads Tiled's object layers. Tile objects and text objects are drawn. */
#include <math.h>
#include <stdlib.h>

#include "image/map/tiled.h"

#define MAX_DEGREES 1e6

struct template
{
    const struct element *object;
    struct tilesets tilesets;
};

struct object {
    const struct element *element;
    const struct tilesets *tilesets; /* those that its tile number refers to */
    size_t index;
    double x, y, opacity;
    struct tile_use use;        /* a text has only the size and the rotation */
    const struct element *text; /* or NULL */
};

static bool read_template(struct tiled *tiled, const char *path, struct template *template)
{
    const struct element *root = element_load(tiled->arena, path, "template");
    if (!root)
        return false;
    template->object = element_child(root, "object");
    if (!template->object || *element_attr(template->object, "template"))
        return fail_element(root, tiled->error,
                            "a template must hold an object that is not itself made from a "
                            "template; save it again from Tiled");
    template->tilesets = tiled->tilesets;
    return tilesets_read(&template->tilesets, root);
}

static bool apply_template(struct tiled *tiled, struct element *element, struct object *object)
{
    const char *name = element_attr(element, "template");
    if (!*name)
        return true;
    char path[PATH_MAX];
    if (!path_resolve(element->file, name, path, tiled->error))
        return false;
    struct template *template =
        map_arena_cached(tiled->arena, sizeof *template, "template %s", path);
    if (!template || (!template->object && !read_template(tiled, path, template)))
        return false;
    if (!*element_attr(element, "gid"))
        object->tilesets = &template->tilesets;
    element->template = template->object;
    return true;
}

static const struct element *find_text(const struct element *object)
{
    const struct element *text = element_child(object, "text");
    return text || !object->template ? text : element_child(object->template, "text");
}

static bool is_drawn(const struct object *object)
{
    return object->text || (object->use.number & TILE_NUMBER_BITS) != 0;
}

static bool read_object(struct tiled *tiled, struct element *element, struct object *object)
{
    struct error *error = tiled->error;
    double number = 0, width = 0, height = 0;
    int visible = 1;
    if (!apply_template(tiled, element, object))
        return element_locate_error(element, error);
    if (!element_double(element, "gid", 0, UINT32_MAX, &number, error) ||
        !element_int(element, "visible", 0, 1, &visible, error))
        return false;
    if (!visible)
        return true;
    const struct element *text = find_text(element);
    tiled->builder->map->has_text |= text != NULL;
    object->text = tiled->request->text.render ? text : NULL;
    object->use.number = (uint32_t)number;
    if (!is_drawn(object))
        return true;
    if (!element_double(element, "width", 0, MAX_SIDE, &width, error) ||
        !element_double(element, "height", 0, MAX_SIDE, &height, error))
        return false;
    object->use.is_object = true;
    object->use.size =
        (struct size){max64(lround(width), width > 0), max64(lround(height), height > 0)};
    return element_double(element, "x", -MAX_POSITION, MAX_POSITION, &object->x, error) &&
           element_double(element, "y", -MAX_POSITION, MAX_POSITION, &object->y, error) &&
           element_double(element, "opacity", 0, 1, &object->opacity, error) &&
           element_double(element, "rotation", -MAX_DEGREES, MAX_DEGREES, &object->use.degrees,
                          error);
}

static int compare_top_down(const void *a, const void *b)
{
    const struct object *left = a, *right = b;
    if (left->y != right->y)
        return left->y < right->y ? -1 : 1;
    return (left->index > right->index) - (left->index < right->index);
}

static bool add_object(struct tiled *tiled, const struct object *object, struct layer_style style)
{
    style.x += object->x;
    style.y += object->y;
    style.opacity *= object->opacity;
    struct tile_grid grid = grid_of_style(style);
    if (object->text)
        return add_text_object(tiled, object->text, object->use.size, object->use.degrees, grid);
    return (tilesets_get_variant(object->tilesets, object->use, &grid.single_variant) &&
            map_builder_add_grid(tiled->builder, grid)) ||
           element_locate_error(object->element, tiled->error);
}

bool read_object_layer(struct tiled *tiled, const struct element *layer, struct layer_style style)
{
    struct object *objects =
        map_arena_alloc(tiled->arena, element_count(layer, "object"), sizeof *objects);
    if (!objects)
        return false;
    size_t count = 0;
    for (struct element *element = element_child(layer, "object"); element;
         element = element_next(element)) {
        objects[count] = (struct object){element, &tiled->tilesets, count, .opacity = 1};
        if (!read_object(tiled, element, &objects[count]))
            return false;
        count += is_drawn(&objects[count]);
    }
    if (!element_attr_is(layer, "draworder", "index"))
        qsort(objects, count, sizeof *objects, compare_top_down);
    for (size_t i = 0; i < count; i++)
        if (!add_object(tiled, &objects[i], style))
            return false;
    return true;
}
