/* Renders the text objects of a Tiled map with the scene's fonts. */
#pragma once

#include "image/map/map.h"
#include "scene/parser.h"

/* Set `parser` and `line`, and zero the rest. */
struct map_text_context {
    struct scene_parser *parser;
    int line;        /* of the scene file, for a warning */
    bool has_warned; /* of a font that is not installed */
};

/* The `render` of a map_text_renderer whose context is a struct map_text_context. */
struct rendered_text *map_text_render(void *context, const struct map_text *text,
                                      struct error *error);
