/* What other sections may use of an [image]. */
#pragma once

#include "scene/image_maker.h"

struct image {
    struct frame_set frames; /* empty if they could not be loaded */
    /* The last results of image_in_parent(), without and with the whole pack, and their sizes. */
    const struct frame_set *variants[2];
    struct size variant_sizes[2];
    struct frame_set_request request; /* valid only while the scene loads */
    bool fills_scene;                 /* it is stretched to the scene's size, whatever that is */
    bool has_fill_size;               /* size = fill */
    bool has_filter;                  /* of its own */
    bool is_live;                     /* it has {…} or `watch` */
    struct image_maker *maker; /* if it is not NULL, it reads the file, and `frames` is empty */
    size_t uses, resized_uses; /* by other sections: all, and through image_at_size() */
};

/* The [image] with this name. If there is none, adds an error for `key` and returns NULL. */
struct image *image_find(struct scene_parser *parser, const struct section *section,
                         const char *key, const char *name);

/*
 * Adds a layer's use of an image that has a maker: at `size`, or if that is empty at the image's
 * own `size` in a parent of `parent_size`. On failure adds an error and returns NULL.
 */
const struct image_use *image_use_live(struct scene_parser *parser, struct image *image,
                                       const struct name *layer, struct size size,
                                       struct size parent_size, const struct anim_choice *choice);

/*
 * The frames of a loaded image, scaled to another size. `whole_pack` asks for all the sheets of a
 * multi-pack, which take memory only then. On failure adds an error and returns NULL.
 */
const struct frame_set *image_at_size(struct scene_parser *parser, const struct section *section,
                                      struct image *image, struct size size, bool whole_pack);

/* The same at the image's own `size`, for a layer whose parent has this size. */
const struct frame_set *image_in_parent(struct scene_parser *parser, const struct section *section,
                                        struct image *image, struct size parent_size,
                                        bool whole_pack);
