/* The keys that every layer has. */
#pragma once

#include "scene/parser.h"

/*
 * Sets up the plan of the layer called `self`, with default values and with self->data as its data.
 * Returns the keys.
 */
struct key_table layer_options_init(struct scene_parser *parser, const struct name *self,
                                    const struct layer_ops *ops);

/* The size of the layer's container, or of the scene. The containers must have been read. */
struct size layer_options_parent_size(const struct scene_parser *parser, const struct name *self);

/* For the kinds of layer that have no `position = random`: adds an error if this one has. */
void layer_options_refuse_random(struct scene_parser *parser, const struct section *section,
                                 const struct name *self);

/* The filter with which the layer scales pictures at load. */
enum filter layer_options_filter(const struct scene_parser *parser, const struct name *self);

/* Notes that the layer scales something, so that the `filter` key that serves it has an effect. */
void layer_options_use_filter(struct scene_parser *parser, const struct name *self);

/* sections.c calls these three for all layers, so the kinds need not. */
void layer_options_link(struct scene_parser *parser, const struct section *section,
                        const struct name *self);
void layer_options_set_defaults(struct scene_parser *parser);
void layer_options_warn_transform(struct scene_parser *parser, const struct section *section,
                                  const struct name *self);

/* Warns of an `anchor` on a layer that is placed at random, or that has the size of its parent. */
void layer_options_warn(struct scene_parser *parser, const struct section *section,
                        const struct name *self, bool fills_scene);
