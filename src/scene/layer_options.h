/* The keys that every layer has. */
#pragma once

#include "scene/parser.h"

/*
 * Sets up the plan of the layer called `self`, with default values and with self->data as its data.
 * Returns the keys.
 */
struct key_table layer_options_init(struct scene_parser *parser, const struct name *self,
                                    const struct layer_ops *ops);

/* Warns of an `anchor` on a layer that is placed at random, or that has the size of the scene. */
void layer_options_warn(struct scene_parser *parser, const struct section *section,
                        const struct name *self, bool fills_scene);
