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
    struct point alignment; /* of objects, in halves of a side */
    struct tile *tiles;     /* by id */
    size_t tile_count;
};

/* A rectangle of a picture. */
struct cutting {
    const struct bitmap *bitmap;
    struct rect part;
};

bool has_image(const struct element *holder)
{
    const struct element *image = element_child(holder, "image");
    return image ? *element_text(image, "source") || image->first_child
                 : *element_text(holder, "image");
}

const struct bitmap *load_image(struct scratch *scratch, const struct element *holder)
{
    struct error *error = scratch->error;
    const struct element *image = element_child(holder, "image");
    const char *name = image ? element_text(image, "source") : element_text(holder, "image");
    if (!*name) {
        (void)fail_element(holder, error,
                           "the picture is not in a file of its own; save it as a "
                           "PNG, and choose that in Tiled");
        return NULL;
    }
    color key = 0;
    char path[PATH_MAX];
    if (!element_color(image ? image : holder, image ? "trans" : "transparentcolor", &key, error) ||
        !path_resolve(holder->file, name, path, error))
        return NULL;
    struct bitmap *known = scratch_memo(scratch, sizeof *known, "image %x %s", key, path);
    if (!known || known->pixels)
        return known;

    struct bitmap bitmap;
    if (!bitmap_load(path, &bitmap, scratch->budget, error)) {
        element_blame(image ? image : holder, error);
        return NULL;
    }
    if (key)
        bitmap_apply_key(&bitmap, key);
    if (!scratch_adopt(scratch, bitmap.pixels, sizeof(color) * bitmap.width * bitmap.height))
        return NULL;
    *known = bitmap;
    return known;
}

/* Of two structs that begin with an int. */
static int compare_numbers(const void *a, const void *b)
{
    int left = *(const int *)a, right = *(const int *)b;
    return (left > right) - (left < right);
}

static bool read_tiles(struct scratch *scratch, struct tileset *tileset)
{
    const struct element *element = tileset->element;
    tileset->tiles = scratch_take(scratch, element_count(element, "tile"), sizeof(struct tile));
    if (!tileset->tiles)
        return false;
    for (element = element_child(element, "tile"); element; element = element_next(element)) {
        struct tile *tile = &tileset->tiles[tileset->tile_count++];
        *tile = (struct tile){-1, element};
        if (!element_int(element, "id", 0, TILE_NUMBER_BITS, &tile->id, scratch->error))
            return false;
        if (tile->id < 0)
            return fail_element(element, scratch->error,
                                "a tile has no id; save the tileset again from Tiled 1.2 or later");
    }
    qsort(tileset->tiles, tileset->tile_count, sizeof(struct tile), compare_numbers);
    return true;
}

static struct point read_alignment(const struct element *element)
{
    static const char *const words[] = {"topleft", "top",        "topright", "left",       "center",
                                        "right",   "bottomleft", "bottom",   "bottomright"};
    for (int i = 0; i < (int)COUNT_OF(words); i++)
        if (element_says(element, "objectalignment", words[i]))
            return (struct point){i % 3, i / 3};
    return (struct point){0, 2};
}

static bool read_tileset(struct scratch *scratch, const struct element *element,
                         struct tileset *tileset)
{
    struct error *error = scratch->error;
    const struct element *offset = element_child(element, "tileoffset");
    *tileset = (struct tileset){.element = element, .alignment = read_alignment(element)};
    return element_int(element, "tilewidth", 0, MAX_SIDE, &tileset->tile_size.width, error) &&
           element_int(element, "tileheight", 0, MAX_SIDE, &tileset->tile_size.height, error) &&
           element_int(element, "margin", 0, MAX_SIDE, &tileset->margin, error) &&
           element_int(element, "spacing", 0, MAX_SIDE, &tileset->spacing, error) &&
           element_int(offset, "x", -MAX_SIDE, MAX_SIDE, &tileset->offset.x, error) &&
           element_int(offset, "y", -MAX_SIDE, MAX_SIDE, &tileset->offset.y, error) &&
           read_tiles(scratch, tileset);
}

/* The tileset itself, or the one in the file that it names. */
static struct tileset *open_tileset(struct scratch *scratch, const struct element *element)
{
    const char *source = element_text(element, "source");
    if (!*source) {
        struct tileset *tileset = scratch_take(scratch, 1, sizeof *tileset);
        return tileset && read_tileset(scratch, element, tileset) ? tileset : NULL;
    }
    char path[PATH_MAX];
    if (!path_resolve(element->file, source, path, scratch->error))
        return NULL;
    struct tileset *tileset = scratch_memo(scratch, sizeof *tileset, "tileset %s", path);
    if (!tileset || tileset->element)
        return tileset;
    const struct element *root = element_load(scratch, path, "tileset");
    if (!root)
        element_blame(element, scratch->error);
    return root && read_tileset(scratch, root, tileset) ? tileset : NULL;
}

bool tilesets_read(struct tilesets *tilesets, const struct element *holder)
{
    struct scratch *scratch = tilesets->scratch;
    tilesets->count = 0;
    tilesets->items =
        scratch_take(scratch, element_count(holder, "tileset"), sizeof *tilesets->items);
    if (!tilesets->items)
        return false;
    for (const struct element *element = element_child(holder, "tileset"); element;
         element = element_next(element)) {
        struct numbered_tileset *item = &tilesets->items[tilesets->count++];
        *item = (struct numbered_tileset){1, open_tileset(scratch, element)};
        if (!item->tileset || !element_int(element, "firstgid", 1, TILE_NUMBER_BITS,
                                           &item->first_number, scratch->error))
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

/* Empty if the sheet has no such tile. As in Tiled, the far sides need no margin. */
static struct rect grid_part(const struct tileset *tileset, const struct bitmap *sheet, int id)
{
    struct size size = tileset->tile_size;
    if (size.width == 0 || size.height == 0)
        return (struct rect){0};
    int across = size.width + tileset->spacing, down = size.height + tileset->spacing;
    int columns = (sheet->width - tileset->margin + tileset->spacing) / across;
    int rows = (sheet->height - tileset->margin + tileset->spacing) / down;
    if (columns < 1 || id / columns >= rows)
        return (struct rect){0};
    return (struct rect){tileset->margin + id % columns * across,
                         tileset->margin + id / columns * down, size.width, size.height};
}

/* A tile of a collection is all of its picture, unless it says otherwise. */
static bool own_part(const struct element *tile, struct cutting *cutting, struct error *error)
{
    int width = cutting->bitmap->width, height = cutting->bitmap->height;
    struct rect *part = &cutting->part;
    if (!element_int(tile, "x", 0, width - 1, &part->x, error) ||
        !element_int(tile, "y", 0, height - 1, &part->y, error))
        return false;
    part->width = width - part->x;
    part->height = height - part->y;
    return element_int(tile, "width", 1, part->width, &part->width, error) &&
           element_int(tile, "height", 1, part->height, &part->height, error);
}

static bool cut_tile(struct scratch *scratch, const struct tileset *tileset, int id,
                     struct cutting *cutting)
{
    const struct element *tile = find_tile(tileset, id);
    const struct element *holder = tile && has_image(tile) ? tile : tileset->element;
    *cutting = (struct cutting){0};
    if (has_image(holder)) {
        cutting->bitmap = load_image(scratch, holder);
        if (!cutting->bitmap)
            return false;
        if (holder == tile)
            return own_part(tile, cutting, scratch->error);
        cutting->part = grid_part(tileset, cutting->bitmap, id);
    }
    return !rect_is_empty(cutting->part) ||
           fail_input(scratch->error,
                      "tileset \"%.60s\" has no tile %d; check its picture and tile size in Tiled",
                      element_text(tileset->element, "name"), id);
}

/* The box that a tile is to fill: at the bottom left of its cell, or aligned on its object. */
static struct rect frame_of(const struct tilesets *tilesets, const struct tileset *tileset,
                            struct tile_use use, struct size own)
{
    if (use.is_object) {
        int width = use.size.width ? use.size.width : own.width;
        int height = use.size.height ? use.size.height : own.height;
        return (struct rect){-(width * tileset->alignment.x / 2),
                             -(height * tileset->alignment.y / 2), width, height};
    }
    if (element_says(tileset->element, "tilerendersize", "grid"))
        return rect_of_size(tilesets->cell_size);
    return (struct rect){0, tilesets->cell_size.height - own.height, own.width, own.height};
}

static struct pose pose_of(const struct tilesets *tilesets, const struct tileset *tileset,
                           struct tile_use use, struct rect part)
{
    struct size own = flipped_size(part, use.number);
    struct rect frame = frame_of(tilesets, tileset, use, own);
    double across = (double)frame.width / own.width, down = (double)frame.height / own.height;
    if (element_says(tileset->element, "fillmode", "preserve-aspect-fit"))
        across = down = fmin(across, down);
    struct rect box = {.width = max64(lround(own.width * across), 1),
                       .height = max64(lround(own.height * down), 1)};
    box.x = frame.x + (frame.width - box.width) / 2 +
            clamp64(lround(tileset->offset.x * across), -MAX_SIDE, MAX_SIDE);
    box.y = frame.y + (frame.height - box.height) / 2 +
            clamp64(lround(tileset->offset.y * down), -MAX_SIDE, MAX_SIDE);
    return (struct pose){use.number, box, use.degrees};
}

static bool add_frame(const struct tilesets *tilesets, const struct tileset *tileset,
                      struct tile_use use, int id, flicks duration)
{
    struct cutting cutting;
    return cut_tile(tilesets->scratch, tileset, id, &cutting) &&
           bake_frame(tilesets->baker, cutting.bitmap, cutting.part,
                      pose_of(tilesets, tileset, use, cutting.part), duration);
}

/* As in Tiled, an animation stops at a frame that has no duration. */
static bool add_frames(const struct tilesets *tilesets, const struct tileset *tileset,
                       struct tile_use use, int id)
{
    struct error *error = tilesets->scratch->error;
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

bool tilesets_look(const struct tilesets *tilesets, struct tile_use use, uint32_t *variant)
{
    int number = use.number & TILE_NUMBER_BITS;
    size_t after = tilesets->count;
    while (after > 0 && tilesets->items[after - 1].first_number > number)
        after--;
    if (after == 0)
        return fail_input(tilesets->scratch->error,
                          "tile %d is in no tileset; add the tileset to the map in Tiled", number);

    const struct tileset *tileset = tilesets->items[after - 1].tileset;
    int id = number - tilesets->items[after - 1].first_number;
    uint32_t *known = scratch_memo(tilesets->scratch, sizeof *known, "look %p %d %x %d %dx%d %a",
                                   (const void *)tileset, id, use.number & ~TILE_NUMBER_BITS,
                                   use.is_object, use.size.width, use.size.height, use.degrees);
    if (!known)
        return false;
    if (!*known && !(bake_look(tilesets->baker, known) && add_frames(tilesets, tileset, use, id)))
        return false;
    *variant = *known;
    return true;
}
