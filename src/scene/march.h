/* The keys with which a sprite group marches over a map. */
#pragma once

#include "scene/parser.h"

struct march {
    const char *map, *path; /* as written, or NULL */
    struct ratio step;
};

/* Gives a march its defaults, and returns its keys. */
struct key_table start_march(struct march *march);

/* Sets the group's route, if it has one, and returns the size of a cell; else an empty size. */
struct size plan_march(struct scene_parser *parser, const struct section *section,
                       const struct march *march, struct group_plan *group);
