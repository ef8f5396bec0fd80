/* From the names of images, and the keys of animation, to what a group's sprites wear. */
#pragma once

#include "scene/parser.h"

struct anim_options {
    const char *images, *frames; /* as written, or NULL */
    struct ratio frame_time;     /* 0 if not given */
    int direction;               /* -1 if not given */
    int loop;
    struct size size; /* unless empty, what the images are scaled to */
};

/* Gives a options its defaults, and returns its keys. */
struct key_table anim_options_init(struct anim_options *options);

/* Sets the group's pictures and looks, or adds mistakes. */
void group_load_anims(struct scene_parser *parser, const struct section *section,
                      const struct anim_options *options, struct group_plan *group);
