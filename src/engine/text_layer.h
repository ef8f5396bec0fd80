/* A layer of words, still or moving. */
#pragma once

#include "engine/layer.h"

struct text_plan {
    struct rendered_text *rendered;
    struct velocity velocity;
    enum edge edge;
    struct rect area; /* empty for the whole scene */
};

extern const struct layer_ops text_layer_ops;

/* Holds the new words, lets go of the old, and starts its way afresh. */
void text_layer_set(struct layer *layer, struct rendered_text *rendered);
