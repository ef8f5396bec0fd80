#include "image/map/tileset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/decode.h"

/* A tile that has a picture or an animation of its own. */
struct tile {
    int id;
    const struct element *element;
};

struct tileset {
    const struct element *element;
    struct size tile_size;
    int margin, spacing;
    struct point offset;
    struct point alignment; /* of objects: 0 is left or top, 1 the middle, 2 right or bottom */
    struct tile *tiles;     /* sorted by id */
    size_t tile_count;
};

/* The part of a bitmap that holds a tile. */
struct tile_image {
    const struct bitmap *bitmap;
    struct rect part;
};

bool has_image(const struct element *owner)
{
    const struct element *image = element_child(owner, "image");
    return image ? *element_attr(image, "source") || image->first_child
                 : *element_attr(owner, "image");
}

const struct bitmap *load_image(struct map_arena *arena, const struct element *owner)
{
    struct error *error = arena->error;
    const struct element *image = element_child(owner, "image");
    const char *name = image ? element_attr(image, "source") : element_attr(owner, "image");
    if (!*name) {
        (void)fail_element(owner, error,
                           "the picture is not in a file of its own; save it as a "
                           "PNG, and choose that in Tiled");
        return NULL;
    }
    color key = 0;
    char path[PATH_MAX];
    if (!element_color(image ? image : owner, image ? "trans" : "transparentcolor", &key, error) ||
        !path_resolve(owner->file, name, path, error))
        return NULL;
    struct bitmap *cached = map_arena_cached(arena, sizeof *cached, "image %x %s", key, path);
    if (!cached || cached->pixels)
        return cached;

    struct bitmap bitmap;
    struct color_key color_key = {key ? KEY_IS_COLOR : KEY_IS_NONE, key};
    if (!bitmap_load(path, &color_key, &bitmap, arena->budget, error)) {
        element_locate_error(image ? image : owner, error);
        return NULL;
    }
    if (!map_arena_adopt(arena, bitmap.pixels, bitmap_bytes(bitmap_size(&bitmap))))
        return NULL;
    *cached = bitmap;
    return cached;
}

/* Compares two structs by their first member, which must be an int. */
static int compare_numbers(const void *a, const void *b)
{
    int left = *(const int *)a, right = *(const int *)b;
    return (left > right) - (left < right);
}

static bool read_tiles(struct map_arena *arena, struct tileset *tileset)
{
    const struct element *element = tileset->element;
    tileset->tiles = map_arena_alloc(arena, element_count(element, "tile"), sizeof(struct tile));
    if (!tileset->tiles)
        return false;
    for (element = element_child(element, "tile"); element; element = element_next(element)) {
        struct tile *tile = &tileset->tiles[tileset->tile_count++];
        *tile = (struct tile){-1, element};
        if (!element_int(element, "id", 0, TILE_NUMBER_BITS, &tile->id, arena->error))
            return false;
        if (tile->id < 0)
            return fail_element(element, arena->error,
                                "a tile has no id; save the tileset again from Tiled 1.2 or later");
    }
    qsort(tileset->tiles, tileset->tile_count, sizeof(struct tile), compare_numbers);
    return true;
}

static struct point read_alignment(const struct element *element)
{
    static const char *const names[] = {"topleft", "top",        "topright", "left",       "center",
                                        "right",   "bottomleft", "bottom",   "bottomright"};
    for (int i = 0; i < (int)COUNT_OF(names); i++)
        if (element_attr_is(element, "objectalignment", names[i]))
            return (struct point){i % 3, i / 3};
    return (struct point){0, 2};
}

static bool read_tileset(struct map_arena *arena, const struct element *element,
                         struct tileset *tileset)
{
    struct error *error = arena->error;
    const struct element *offset = element_child(element, "tileoffset");
    *tileset = (struct tileset){.element = element, .alignment = read_alignment(element)};
    return element_int(element, "tilewidth", 0, MAX_SIDE, &tileset->tile_size.width, error) &&
           element_int(element, "tileheight", 0, MAX_SIDE, &tileset->tile_size.height, error) &&
           element_int(element, "margin", 0, MAX_SIDE, &tileset->margin, error) &&
           element_int(element, "spacing", 0, MAX_SIDE, &tileset->spacing, error) &&
           element_int(offset, "x", -MAX_SIDE, MAX_SIDE, &tileset->offset.x, error) &&
           element_int(offset, "y", -MAX_SIDE, MAX_SIDE, &tileset->offset.y, error) &&
           read_tiles(arena, tileset);
}

/* Reads an embedded tileset, or the file that its `source` names. Each file is read once. */
static struct tileset *open_tileset(struct map_arena *arena, const struct element *element)
{
    const char *source = element_attr(element, "source");
    if (!*source) {
        struct tileset *tileset = map_arena_alloc(arena, 1, sizeof *tileset);
        return tileset && read_tileset(arena, element, tileset) ? tileset : NULL;
    }
    char path[PATH_MAX];
    if (!path_resolve(element->file, source, path, arena->error))
        return NULL;
    struct tileset *tileset = map_arena_cached(arena, sizeof *tileset, "tileset %s", path);
    if (!tileset || tileset->element)
        return tileset;
    const struct element *root = element_load(arena, path, "tileset");
    if (!root)
        element_locate_error(element, arena->error);
    return root && read_tileset(arena, root, tileset) ? tileset : NULL;
}

bool tilesets_read(struct tilesets *tilesets, const struct element *owner)
{
    struct map_arena *arena = tilesets->arena;
    tilesets->count = 0;
    tilesets->items =
        map_arena_alloc(arena, element_count(owner, "tileset"), sizeof *tilesets->items);
    if (!tilesets->items)
        return false;
    for (const struct element *element = element_child(owner, "tileset"); element;
         element = element_next(element)) {
        struct numbered_tileset *item = &tilesets->items[tilesets->count++];
        *item = (struct numbered_tileset){1, open_tileset(arena, element)};
        if (!item->tileset || !element_int(element, "firstgid", 1, TILE_NUMBER_BITS,
                                           &item->first_number, arena->error))
            return false;
    }
    qsort(tilesets->items, tilesets->count, sizeof *tilesets->items, compare_numbers);
    return true;
}

static const struct element *find_tile(const struct tileset *tileset, int id)
{
    const struct tile *tile =
        bsearch(&id, tileset->tiles, tileset->tile_count, sizeof *tile, compare_numbers);
    return tile ? tile->element : NULL;
}

/*
 * Returns an empty rectangle if there is no such tile. As in Tiled, the right and bottom edges need
 * no margin.
 */
static struct rect sheet_tile_rect(const struct tileset *tileset, const struct bitmap *sheet,
                                   int id)
{
    struct size size = tileset->tile_size;
    if (size.width == 0 || size.height == 0)
        return (struct rect){0};
    int step_x = size.width + tileset->spacing, step_y = size.height + tileset->spacing;
    int columns = (sheet->width - tileset->margin + tileset->spacing) / step_x;
    int rows = (sheet->height - tileset->margin + tileset->spacing) / step_y;
    if (columns < 1 || id / columns >= rows)
        return (struct rect){0};
    return (struct rect){tileset->margin + id % columns * step_x,
                         tileset->margin + id / columns * step_y, size.width, size.height};
}

/* A tile of an image collection is its whole picture, unless it gives x, y, width or height. */
static bool collection_tile_rect(const struct element *tile, struct tile_image *image,
                                 struct error *error)
{
    int width = image->bitmap->width, height = image->bitmap->height;
    struct rect *part = &image->part;
    if (!element_int(tile, "x", 0, width - 1, &part->x, error) ||
        !element_int(tile, "y", 0, height - 1, &part->y, error))
        return false;
    part->width = width - part->x;
    part->height = height - part->y;
    return element_int(tile, "width", 1, part->width, &part->width, error) &&
           element_int(tile, "height", 1, part->height, &part->height, error);
}

static bool find_tile_image(struct map_arena *arena, const struct tileset *tileset, int id,
                            struct tile_image *image)
{
    const struct element *tile = find_tile(tileset, id);
    const struct element *owner = tile && has_image(tile) ? tile : tileset->element;
    *image = (struct tile_image){0};
    if (has_image(owner)) {
        image->bitmap = load_image(arena, owner);
        if (!image->bitmap)
            return false;
        if (owner == tile)
            return collection_tile_rect(tile, image, arena->error);
        image->part = sheet_tile_rect(tileset, image->bitmap, id);
    }
    return !rect_is_empty(image->part) ||
           fail_input(arena->error,
                      "tileset \"%.60s\" has no tile %d; check its picture and tile size in Tiled",
                      element_attr(tileset->element, "name"), id);
}

/* The box that a tile fills: at the bottom left of its cell, or aligned to its object. */
static struct rect target_box(const struct tilesets *tilesets, const struct tileset *tileset,
                              struct tile_use use, struct size size)
{
    if (use.is_object) {
        int width = use.size.width ? use.size.width : size.width;
        int height = use.size.height ? use.size.height : size.height;
        return (struct rect){-(width * tileset->alignment.x / 2),
                             -(height * tileset->alignment.y / 2), width, height};
    }
    if (element_attr_is(tileset->element, "tilerendersize", "grid"))
        return rect_of_size(tilesets->cell_size);
    return (struct rect){0, tilesets->cell_size.height - size.height, size.width, size.height};
}

static struct tile_transform transform_of(const struct tilesets *tilesets,
                                          const struct tileset *tileset, struct tile_use use,
                                          struct rect part)
{
    struct size size = flipped_size(part, use.number);
    struct rect frame = target_box(tilesets, tileset, use, size);
    double scale_x = (double)frame.width / size.width, scale_y = (double)frame.height / size.height;
    if (element_attr_is(tileset->element, "fillmode", "preserve-aspect-fit"))
        scale_x = scale_y = fmin(scale_x, scale_y);
    struct rect box = {.width = max64(lround(size.width * scale_x), 1),
                       .height = max64(lround(size.height * scale_y), 1)};
    box.x = frame.x + (frame.width - box.width) / 2 +
            clamp64(lround(tileset->offset.x * scale_x), -MAX_SIDE, MAX_SIDE);
    box.y = frame.y + (frame.height - box.height) / 2 +
            clamp64(lround(tileset->offset.y * scale_y), -MAX_SIDE, MAX_SIDE);
    return (struct tile_transform){use.number, box, use.degrees};
}

static bool add_frame(const struct tilesets *tilesets, const struct tileset *tileset,
                      struct tile_use use, int id, flicks duration)
{
    struct tile_image image;
    return find_tile_image(tilesets->arena, tileset, id, &image) &&
           map_builder_add_frame(tilesets->builder, image.bitmap, image.part,
                                 transform_of(tilesets, tileset, use, image.part), duration);
}

/* As in Tiled, an animation stops at a frame that has no duration. */
static bool add_frames(const struct tilesets *tilesets, const struct tileset *tileset,
                       struct tile_use use, int id)
{
    struct error *error = tilesets->arena->error;
    const struct element *tile = find_tile(tileset, id);
    const struct element *animation = tile ? element_child(tile, "animation") : NULL;
    const struct element *frame =
        tile ? element_child(animation ? animation : tile, "frame") : NULL;
    if (!frame)
        return add_frame(tilesets, tileset, use, id, NEVER);
    while (frame) {
        int duration_ms = 0;
        if (!element_int(frame, "tileid", 0, TILE_NUMBER_BITS, &id, error) ||
            !element_int(frame, "duration", 0, INT_MAX, &duration_ms, error) ||
            !add_frame(tilesets, tileset, use, id,
                       duration_ms ? duration_ms * FLICKS_PER_MS : NEVER))
            return false;
        frame = duration_ms ? element_next(frame) : NULL;
    }
    return true;
}

bool tilesets_get_variant(const struct tilesets *tilesets, struct tile_use use, uint32_t *variant)
{
    int number = use.number & TILE_NUMBER_BITS;
    size_t after = tilesets->count;
    while (after > 0 && tilesets->items[after - 1].first_number > number)
        after--;
    if (after == 0)
        return fail_input(tilesets->arena->error,
                          "tile %d is in no tileset; add the tileset to the map in Tiled", number);

    const struct tileset *tileset = tilesets->items[after - 1].tileset;
    int id = number - tilesets->items[after - 1].first_number;
    uint32_t *cached =
        map_arena_cached(tilesets->arena, sizeof *cached, "variant %p %d %x %d %dx%d %a",
                         (const void *)tileset, id, use.number & ~TILE_NUMBER_BITS, use.is_object,
                         use.size.width, use.size.height, use.degrees);
    if (!cached)
        return false;
    if (!*cached && !(map_builder_add_variant(tilesets->builder, cached) &&
                      add_frames(tilesets, tileset, use, id)))
        return false;
    *variant = *cached;
    return true;
}
