/* A text layer, still or moving. */
#pragma once

#include "engine/layer.h"

struct text_plan {
    struct rendered_text *rendered;
    struct velocity velocity;
    enum edge edge;
    struct rect area; /* empty for the whole scene */
};

extern const struct layer_ops text_layer_ops;

/* Takes a reference to the new text, drops that to the old one, and restarts the motion. */
void text_layer_set(struct layer *layer, struct rendered_text *rendered);
