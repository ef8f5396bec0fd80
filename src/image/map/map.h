/* Loads a tile map from a Tiled map or a CSV file. */
#pragma once

#include "base/rendered_text.h"
#include "base/tile_map.h"
#include "image/frame_set.h"

#define MAX_MAP_FONT_SIZE 4096
#define MAP_DEFAULT_FAMILY "sans-serif"

/* The words of a text object, and how they look. */
struct map_text {
    const char *words, *family;
    int size; /* the em in pixels, from 1 to MAX_MAP_FONT_SIZE */
    color color;
    bool bold, italic;
    int align;      /* of shorter lines: 0 is left, 1 centred and 2 right */
    int wrap_width; /* in pixels; 0 breaks lines only at '\n' */
};

/* A callback that returns one reference to a rendered text, or NULL with the error set. */
struct map_text_renderer {
    struct rendered_text *(*render)(void *context, const struct map_text *text,
                                    struct error *error);
    void *context;
};

struct map_request {
    const char *path;
    const struct frame_set *tiles; /* the tiles of a CSV map; NULL for a Tiled map */
    struct size size;              /* if not empty, the map is stretched to this */
    int filter;                    /* an enum filter */
    bool background;               /* draw a Tiled map's background colour */
    struct map_text_renderer text; /* with no `render`, text objects are left out */
};

/* Errors name the file. Call map_finish() even on failure. */
bool map_load(struct tile_map *map, const struct map_request *request, struct budget *budget,
              struct error *error);
void map_finish(struct tile_map *map);
