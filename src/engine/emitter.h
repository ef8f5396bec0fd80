/*
 * A layer of particles. None is stored: the nth of the steady stream, or of a burst, is worked out
 * from its number and its age. So a jump in time costs nothing.
 */
#pragma once

#include "engine/layer.h"

extern const struct layer_ops emitter_ops;

/* At the spot, or if that is NULL at the layer's own place. False if memory ran out. */
bool emitter_burst(struct layer *layer, int64_t count, const struct point *spot);
