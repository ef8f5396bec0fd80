/* The names that may stand between braces: those of providers, tables and slideshows. */
#pragma once

#include "engine/reference.h"
#include "scene/scene.h"

bool value_name_exists(const struct names *names, const char *text);

/* Finds the id of the value that a name and a path mean. Fails if it can have no such path. */
bool value_name_find(const struct scene *scene, const char *text, const struct path_step *steps,
                     uint32_t *id, struct error *error);

/* Fails if a reference or a condition could not hold this name. */
bool value_name_check(const char *text, struct error *error);

/* Whether the section has a live value. */
bool name_has_value(const struct name *name);

/* The name that a mistyped one meant, or NULL. */
const char *value_name_nearest(const struct names *names, const char *text);
