/* Reads the file of a live image while the scene plays, for each of the layers that use it. */
#pragma once

#include "engine/live_image.h"
#include "scene/frame_options.h"

struct image_maker_use {
    struct image_use use;
    struct size size; /* to scale to, or empty */
    struct anim_choice choice;
    struct image_maker_use *next;
};

struct image_maker {
    struct live_image_plan plan;      /* first, because it begins with the content maker */
    const char *name;                 /* of the section */
    struct frame_set_request request; /* without the file */
    struct image_maker_use *uses;
    uint32_t use_count;
};

/* These add an error and return NULL if memory ran out. */

/* Adds a live image to the scene's plan. */
struct image_maker *image_maker_create(struct scene_parser *parser, const char *name,
                                       const struct frame_set_request *request,
                                       const struct text_template *file, bool is_watched);

const struct image_use *image_maker_add_use(struct scene_parser *parser, struct image_maker *maker,
                                            struct size size, const struct anim_choice *choice);
