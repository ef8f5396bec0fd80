/* What other sections may use of an [image]. */
#pragma once

#include "scene/parser.h"

struct image {
    struct frame_set frames;          /* empty if they could not be loaded */
    struct frame_set_request request; /* valid only while the scene loads */
};

/* The [image] with this name. If there is none, adds an error for `key` and returns NULL. */
const struct image *image_find(struct scene_parser *parser, const struct section *section,
                               const char *key, const char *name);
