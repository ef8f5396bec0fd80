/* The keys that every layer has. */
#pragma once

#include "scene/parser.h"

/*
 * Sets up the plan of the layer called `self`, with default values and with self->data as its data.
 * Returns the keys.
 */
struct key_table layer_options_init(struct scene_parser *parser, const struct name *self,
                                    const struct layer_ops *ops);
