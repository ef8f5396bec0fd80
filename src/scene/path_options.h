/* The keys that make the sprites of a group follow a path over a map. */
#pragma once

#include "engine/group.h"
#include "scene/parser.h"

struct path_options {
    const char *map, *path; /* as written, or NULL */
    struct ratio step;
};

/* Sets the defaults, and returns the keys. */
struct key_table path_options_init(struct path_options *options);

/* Sets the group's path and returns the size of a map cell, or an empty size if it has no path. */
struct size path_options_apply(struct scene_parser *parser, const struct section *section,
                               const struct name *self, const struct path_options *options,
                               struct group_plan *group);
