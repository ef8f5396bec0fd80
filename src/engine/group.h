/* A layer of sprites that are born, move, animate and end by one plan. */
#pragma once

#include "engine/layer.h"

extern const struct layer_ops group_ops;

int64_t group_count(const struct layer *layer);

/* Adds sprites, or removes the newest, within the plan's bounds. False if memory ran out. */
bool group_set_count(struct layer *layer, int64_t wanted);
