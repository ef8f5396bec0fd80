/* A layer that acts when a finger comes down on it and is lifted there. */
#pragma once

#include "engine/layer.h"

/* The face and the label are centred in its box. */
struct button_plan {
    struct size size, background_size;
    struct picture *const *backgrounds; /* at rest, and if there is a second, pressed */
    size_t background_count;
    const struct rendered_text *label; /* or NULL */
    struct action_list actions;
};

extern const struct layer_ops button_ops;
