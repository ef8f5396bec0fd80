/* A button layer. It runs its actions when a touch starts and ends inside its box. */
#pragma once

#include "engine/live_text.h"

/* The background and the label are centred in a box of `size`. */
struct button_plan {
    struct size size, background_size;
    struct picture *const *backgrounds; /* normal, and optionally pressed */
    size_t background_count;
    const struct image_use *image;     /* if it is not NULL, it gives the backgrounds instead */
    bool has_image_size;               /* and `size` too */
    const struct rendered_text *label; /* or NULL */
    const struct text_source *source;  /* if it is not NULL, it gives the label instead */
    const struct content_maker *maker; /* for the source */
    struct action_list actions;
};

extern const struct layer_ops button_ops;
