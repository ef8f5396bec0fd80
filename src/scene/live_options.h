/* What sections use to read providers, and keys that hold references or conditions. */
#pragma once

#include "engine/provider.h"
#include "scene/expression_parser.h"
#include "scene/parser.h"

/* Call this first in the `read` of a provider. Its plan's data is self->data. */
void provider_options_init(struct scene_parser *parser, const struct name *self,
                           const struct provider_ops *ops);

/* The `link` of a provider whose keys have ACTIONS_KEY("on-change"). */
void provider_options_link(struct scene_parser *parser, const struct section *section,
                           const struct name *self);

/* A parser whose results last as long as the scene. */
struct expression_parser scene_expression_parser(struct scene *scene, struct error *error);

/* These parse the value of a key. NULL if the section lacks it, or if they added an error. */
const struct text_template *read_template(struct scene_parser *parser,
                                          const struct section *section, const char *key);
const struct condition *read_condition(struct scene_parser *parser, const struct section *section,
                                       const char *key);

/* Makes the world call the layer's `values_changed` whenever one of these values has changed. */
void layer_watch_values(struct scene_parser *parser, const struct name *layer,
                        struct value_ids values);

/* The same, by the layer's index. False if memory ran out. */
bool scene_watch_values(struct scene *scene, uint32_t layer, struct value_ids values);

/* Makes the world test the layer's `when` again whenever a value in it has changed. */
void layer_watch_when(struct scene_parser *parser, const struct name *layer);
