/* Reads Tiled's tilesets, and makes the map's variants from their tiles. */
#pragma once

#include "image/map/element.h"
#include "image/map/map_builder.h"

struct tileset;

/* The tilesets of a map or a template, sorted by their first tile number. */
struct tilesets {
    struct map_builder *builder;
    struct map_arena *arena;
    struct size cell_size;
    struct numbered_tileset {
        int first_number;
        struct tileset *tileset;
    } * items;
    size_t count;
};

/* A tile as one cell or object uses it. */
struct tile_use {
    uint32_t number;  /* with the flip flags; not 0 */
    bool is_object;   /* the fields below apply only to objects */
    struct size size; /* a side of 0 means the tile's own */
    double degrees;
};

/* Reads the tilesets that `owner` lists. The caller sets the first three fields beforehand. */
bool tilesets_read(struct tilesets *tilesets, const struct element *owner);

/* Gets the variant for this use of a tile, and adds it to the map if it is new. */
bool tilesets_get_variant(const struct tilesets *tilesets, struct tile_use use, uint32_t *variant);

/* Whether a tileset, a tile or an image layer names a picture. */
bool has_image(const struct element *owner);

/* Loads the owner's picture, once, and applies its colour key. Returns NULL on failure. */
const struct bitmap *load_image(struct map_arena *arena, const struct element *owner);
