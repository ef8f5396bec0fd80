/* The keys with which a sprite group marches over a map. */
#pragma once

#include "engine/group.h"
#include "scene/parser.h"

struct path_options {
    const char *map, *path; /* as written, or NULL */
    struct ratio step;
};

/* Gives a march its defaults, and returns its keys. */
struct key_table path_options_init(struct path_options *options);

/* Sets the group's route, if it has one, and returns the size of a cell; else an empty size. */
struct size path_options_apply(struct scene_parser *parser, const struct section *section,
                               const struct path_options *options, struct group_plan *group);
