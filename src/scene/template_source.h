/* A template as the source of a live text. */
#pragma once

#include "engine/live_text.h"
#include "scene/scene.h"

/* The source lasts as long as the scene. A NULL separator is the default one. */
struct text_source *template_source_create(struct scene *scene, uint32_t layer,
                                           const struct text_template *template,
                                           const char *separator, struct error *error);

/*
 * Reads a text as it is typed in a scene file, for the layer with this index. If it has a `{…}`,
 * sets *source. Otherwise sets *constant to the words, with their escapes undone. Both last as long
 * as the scene, and the other is set to NULL.
 */
bool template_source_parse(struct scene *scene, uint32_t layer, const char *typed,
                           const char *separator, struct text_source **source,
                           const char **constant, struct error *error);
