/* The index of a scene's sections by name. Names ignore letter case. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

/* Names must differ within a space. So an image and a sprite may share one, but no two layers. */
enum name_space {
    NAMES_NONE,     /* sections with no name */
    NAMES_PER_KIND, /* each kind of section has its own names */
    NAMES_LAYER,    /* the plan's layers */
    NAMES_TIMER,    /* the plan's timers */
    NAMES_TWEEN,    /* the plan's tweens; as names, they are in the space of the timers */
    NAME_SPACE_COUNT,
};

struct name {
    enum name_space space;
    const char *text;
    const char *kind; /* as in the heading: "sprite" */
    uint32_t index;   /* of a layer, a timer or a tween in the plan */
    int line;
    void *data; /* the section's own struct; see struct section_type */
};

struct names {
    ARRAY(struct name) sorted;
};

/* Call this after the last name is added. Equal names become adjacent, in file order. */
void names_sort(struct names *names);
bool names_equal(const struct name *a, const struct name *b);

/* Fails if there is no such name of this kind. A NULL kind means any in the space. */
const struct name *names_need(const struct names *names, enum name_space space, const char *kind,
                              const char *text, struct error *error);
