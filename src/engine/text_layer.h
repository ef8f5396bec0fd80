/* A layer of words, still or moving. */
#pragma once

#include "engine/layer.h"

extern const struct layer_ops text_layer_ops;

/* Holds the new words, lets go of the old, and starts its way afresh. */
void text_layer_set(struct layer *layer, struct rendered_text *rendered);
