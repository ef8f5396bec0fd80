/* What the names in a scene stand for. Letter case does not count. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

/* An image and a sprite group may share a name, but no two layers. */
enum name_space {
    NAMES_NONE, /* sections with no name */
    NAMES_IMAGE,
    NAMES_LAYER,
    NAMES_TIMER,
    NAME_SPACE_COUNT,
};

struct name {
    enum name_space space;
    const char *text;
    const char *kind; /* as in the heading: "sprite" */
    uint32_t index;   /* within its space, in file order */
    int line;
};

struct names {
    ARRAY(struct name) sorted;
};

/* Call this once they have all been pushed. Equal names end up together, in file order. */
void names_sort(struct names *names);
bool names_equal(const struct name *a, const struct name *b);

/* NULL if there is none. */
const struct name *names_find(const struct names *names, enum name_space space, const char *text);

/* The same, but it must be there, and of this kind unless that is NULL. */
const struct name *names_need(const struct names *names, enum name_space space, const char *kind,
                              const char *text, struct error *error);
