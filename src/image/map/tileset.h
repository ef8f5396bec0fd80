/* Tiled's tilesets, and the looks that are made from their tiles. */
#pragma once

#include "image/map/element.h"
#include "image/map/map_builder.h"

struct tileset;

/* The tilesets of a map or a template, by the first number that each has there. */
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

/* How a tile is used. */
struct tile_use {
    uint32_t number;  /* with its flips; not 0 */
    bool is_object;   /* the rest is for objects */
    struct size size; /* a side of 0 is the tile's own */
    double degrees;
};

/* Reads the tilesets that `holder` lists. The first three fields are the caller's to set. */
bool tilesets_read(struct tilesets *tilesets, const struct element *owner);

/* Bakes the look, unless it has been used like this before. */
bool tilesets_get_variant(const struct tilesets *tilesets, struct tile_use use, uint32_t *variant);

/* Whether a tileset, a tile or an image layer names a picture. */
bool has_image(const struct element *owner);

/* That picture, with its transparent colour made clear. It is loaded once. NULL on failure. */
const struct bitmap *load_image(struct map_arena *arena, const struct element *owner);
