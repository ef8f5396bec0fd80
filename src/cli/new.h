/* The shipped scenes that `kmsprite new` copies. */
#pragma once

struct scene_kind {
    const char *name; /* also that of its folder among the shipped scenes */
    const char *summary;
};

/* It ends with a zero row. */
extern const struct scene_kind scene_kinds[];
