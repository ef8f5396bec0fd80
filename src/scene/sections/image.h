/* What other sections may use of an [image]. */
#pragma once

#include "scene/parser.h"

struct image {
    struct frame_set frames;            /* empty if they could not be loaded */
    const struct frame_set *whole_pack; /* from image_whole_pack(), at the image's own size */
    struct frame_set_request request;   /* valid only while the scene loads */
    bool fills_scene;                   /* it is stretched to the scene's size, whatever that is */
    bool has_filter;                    /* of its own */
    size_t uses, resized_uses;          /* by other sections: all, and through image_at_size() */
};

/* The [image] with this name. If there is none, adds an error for `key` and returns NULL. */
struct image *image_find(struct scene_parser *parser, const struct section *section,
                         const char *key, const char *name);

/* The frames of a loaded image, scaled to another size. On failure adds an error and returns NULL.
 */
const struct frame_set *image_at_size(struct scene_parser *parser, const struct section *section,
                                      struct image *image, struct size size);

/*
 * The frames of all the sheets of the image's multi-pack, which take memory only once they are
 * asked for. `size` is as for image_at_size(), or empty. On failure adds an error and returns NULL.
 */
const struct frame_set *image_whole_pack(struct scene_parser *parser, const struct section *section,
                                         struct image *image, struct size size);
