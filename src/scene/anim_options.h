/* The keys that choose the images and the animation of sprites and particles. */
#pragma once

#include "scene/frame_options.h"

struct anim_options {
    const struct name *layer;
    const char *images; /* as written, or NULL */
    struct anim_choice choice;
    struct size size;      /* the size to scale the images to, or empty */
    struct size fill_size; /* otherwise, that of an image with size = fill */
};

/* Sets the defaults, and returns the keys. */
struct key_table anim_options_init(struct anim_options *options, const struct name *layer);

/* One animation for each image that the `image` key names, and the pictures that they index. */
struct anim_set {
    struct picture *const *pictures;
    size_t picture_count;
    const struct sprite_anim *anims;
    size_t anim_count;
    bool fills_scene; /* every image does */
    bool has_live_image;
};

/* On failure it adds errors, and the set has no animations. */
struct anim_set anim_options_load(struct scene_parser *parser, const struct section *section,
                                  const struct anim_options *options);

/* Warns of the animation keys that have no effect on these animations. */
void anim_options_warn(struct scene_parser *parser, const struct section *section,
                       const struct sprite_anim *anims, size_t count);
