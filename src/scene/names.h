/* The index of a scene's sections by name. Names ignore letter case. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

#define NAME_BYTES 256

/* A scene with more names gets no suggestions, because they would take too long. */
#define MAX_SUGGESTED_NAMES 500

/* Names must differ within a space. So an image and a sprite may share one, but no two layers. */
enum name_space {
    NAMES_NONE,     /* sections with no name */
    NAMES_PER_KIND, /* each kind of section has its own names */
    NAMES_LAYER,    /* the plan's layers */
    NAMES_TIMER,    /* the plan's timers */
    NAMES_TWEEN,    /* the plan's tweens; as names, they are in the space of the timers */
    NAMES_PROVIDER, /* the plan's providers */
    NAMES_SOUND,    /* the plan's sounds */
    NAME_SPACE_COUNT,
};

struct name {
    enum name_space space;
    const char *text;
    const char *kind; /* as in the heading: "sprite" */
    uint32_t index;   /* of a layer, a timer, a tween, a provider or a sound in the plan */
    int line;
    void *data; /* the section's own struct; see struct section_type */
};

struct names {
    ARRAY(struct name) sorted;
};

/* Call this after the last name is added. Equal names become adjacent, in file order. */
void names_sort(struct names *names);
bool names_equal(const struct name *a, const struct name *b);

/* For a space in which all kinds share their names. NULL if there is no such name. */
const struct name *names_find(const struct names *names, enum name_space space, const char *text);

/* The name of the plan's layer with this index. NULL if there is no such layer. */
const char *names_of_layer(const struct names *names, int64_t index);

/* One name of this kind. Fails if there is none. */
const struct name *names_need_any(const struct names *names, enum name_space space,
                                  const char *kind, struct error *error);

/* Fails if there is no such name of this kind. A NULL kind means any in the space. */
const struct name *names_need(const struct names *names, enum name_space space, const char *kind,
                              const char *text, struct error *error);
