/* Reads Tiled's text objects. Each is rendered at the size at which the map is drawn. */
#include <math.h>
#include <string.h>

#include "image/map/tiled.h"

#define DEFAULT_PIXEL_SIZE 16

/* A text at the scale at which it is rendered. */
struct text_object {
    struct map_text text;
    struct size box;
    int valign;
    double scale; /* rendered pixels for each native one */
};

static double stretch_of(const struct tile_map *map, int axis)
{
    return (double)size_along(map->size, axis) / size_along(map->native_size, axis);
}

/* 0 for the start, 1 for the centre and 2 for the end. */
static int read_alignment(const struct element *element, const char *name, const char *end)
{
    return element_attr_is(element, name, "center") + 2 * element_attr_is(element, name, end);
}

/* Tiled on Linux writes the default family as "Sans Serif". */
static const char *read_family(const struct element *element)
{
    const char *family = element_attr(element, "fontfamily");
    return *family && strcmp(family, "Sans Serif") != 0 ? family : MAP_DEFAULT_FAMILY;
}

static bool read_text(const struct tiled *tiled, const struct element *element, struct size box,
                      struct text_object *object)
{
    int pixel_size = DEFAULT_PIXEL_SIZE;
    struct map_text *text = &object->text;
    *text = (struct map_text){
        .words = element->text ? element->text : element_attr(element, "text"),
        .family = read_family(element),
        .color = COLOR_BLACK,
        .bold = element_attr_is(element, "bold", "1"),
        .italic = element_attr_is(element, "italic", "1"),
        .align = read_alignment(element, "halign", "right"),
    };
    if (!element_int(element, "pixelsize", 1, MAX_MAP_FONT_SIZE, &pixel_size, tiled->error) ||
        !element_color(element, "color", &text->color, tiled->error))
        return false;

    const struct tile_map *map = tiled->builder->map;
    double scale =
        fmin(fmax(stretch_of(map, 0), stretch_of(map, 1)), (double)MAX_MAP_FONT_SIZE / pixel_size);
    object->scale = scale;
    object->box = (struct size){lround(box.width * scale), lround(box.height * scale)};
    object->valign = read_alignment(element, "valign", "bottom");
    text->size = max64(lround(pixel_size * scale), 1);
    if (element_attr_is(element, "wrap", "1"))
        text->wrap_width = clamp64(object->box.width, 1, MAX_TEXT_SIDE);
    return true;
}

/* The rectangle of one of a text's pictures, relative to the top left of the object. */
static struct rect picture_rect(const struct text_object *object,
                                const struct rendered_text *rendered, size_t index)
{
    struct rect rect = rendered->pictures.items[index]->box;
    struct point place = rendered->places.items[index];
    rect.x += place.x + (object->box.width - rendered->size.width) * object->text.align / 2;
    rect.y += place.y + (object->box.height - rendered->size.height) * object->valign / 2;
    return rect;
}

/* As in Tiled, only a text that is too large is cut to its box, so an italic may lean out of it. */
static struct rect visible_ink(const struct text_object *object,
                               const struct rendered_text *rendered)
{
    struct rect ink = {0};
    for (size_t i = 0; i < rendered->pictures.count; i++)
        ink = rect_union(ink, picture_rect(object, rendered, i));
    bool fits =
        rendered->size.width <= object->box.width && rendered->size.height <= object->box.height;
    return fits ? ink : rect_intersect(ink, rect_of_size(object->box));
}

/* `over` is premultiplied. */
static color blend(uint32_t over, color under)
{
    color clear = (255 - (over >> 24)) * 0x01010101u;
    return unpremultiply(over + color_multiply(premultiply(under), clear));
}

/* Blends a picture at `rect` into a bitmap that covers `ink`. */
static bool paint_picture(const struct picture *picture, struct rect rect,
                          const struct bitmap *bitmap, struct rect ink, struct map_builder *builder)
{
    struct rect part = rect_intersect(rect, ink);
    if (rect_is_empty(part))
        return true;
    for (int y = part.y; y < part.y + part.height; y++) {
        if (!budget_poll(builder->budget, part.width, builder->error))
            return false;
        const uint32_t *from = picture->pixels + (ptrdiff_t)(y - rect.y) * picture->stride;
        color *to = bitmap_row(bitmap, y - ink.y);
        for (int x = part.x; x < part.x + part.width; x++)
            to[x - ink.x] = blend(from[x - rect.x], to[x - ink.x]);
    }
    return true;
}

/* Makes a bitmap of the text's visible ink. *ink may be empty. */
static bool paint_text(struct tiled *tiled, const struct text_object *object, struct bitmap *bitmap,
                       struct rect *ink)
{
    struct map_builder *builder = tiled->builder;
    const struct map_text_renderer *renderer = &tiled->request->text;
    struct rendered_text *rendered =
        renderer->render(renderer->context, &object->text, tiled->error);
    if (!rendered)
        return false;
    *ink = visible_ink(object, rendered);
    bool painted = rect_is_empty(*ink) ||
                   bitmap_init(bitmap, ink->width, ink->height, builder->budget, builder->error);
    for (size_t i = 0; painted && i < rendered->pictures.count; i++)
        painted = paint_picture(rendered->pictures.items[i], picture_rect(object, rendered, i),
                                bitmap, *ink, builder);
    rendered_text_unref(rendered);
    return painted;
}

/* Converts a rectangle from rendered pixels to those of the stretched map. */
static struct rect drawn_rect(const struct tile_map *map, const struct text_object *object,
                              struct rect rect)
{
    double across = stretch_of(map, 0) / object->scale, down = stretch_of(map, 1) / object->scale;
    return (struct rect){lround(rect.x * across), lround(rect.y * down),
                         max64(lround(rect.width * across), 1),
                         max64(lround(rect.height * down), 1)};
}

static bool add_rotated(struct map_builder *builder, const struct text_object *object,
                        const struct bitmap *upright, struct tile_transform transform,
                        struct tile_grid grid)
{
    struct bitmap rotated;
    if (!tile_transform_apply(&transform, upright, rect_of_size(bitmap_size(upright)),
                              FILTER_SMOOTH, &rotated, builder->budget, builder->error))
        return false;
    bool added = map_builder_add_drawn(builder, grid, &rotated,
                                       drawn_rect(builder->map, object, transform.box));
    bitmap_finish(&rotated, builder->budget);
    return added;
}

bool add_text_object(struct tiled *tiled, const struct element *text, struct size box,
                     double degrees, struct tile_grid grid)
{
    struct text_object object;
    if (!read_text(tiled, text, box, &object))
        return false;
    struct bitmap upright = {0};
    struct tile_transform transform = {.degrees = degrees};
    bool added = paint_text(tiled, &object, &upright, &transform.box) &&
                 (rect_is_empty(transform.box) ||
                  add_rotated(tiled->builder, &object, &upright, transform, grid));
    bitmap_finish(&upright, tiled->builder->budget);
    return added || element_locate_error(text, tiled->error);
}
