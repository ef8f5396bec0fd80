/*
 * Keeps the paths that a remote sender can choose inside one folder: that of the player's first
 * scene. A sender chooses a path by naming it, or by setting a value that a `{…}` puts into one.
 */
#pragma once

#include <limits.h>
#include <stdatomic.h>

#include "base/error.h"

struct confinement {
    const char *first_scene; /* its path, or NULL if it has no file */
    /* Set for good by the first remote action, since any value may come from one after that. */
    atomic_bool covers_values;
};

/* Gives the path of a file that a sender has named, starting from the folder. */
bool confinement_resolve(const struct confinement *confinement, const char *name,
                         char path[PATH_MAX], struct error *error);

/* Checks a path that was made from values. The confinement may be NULL. Any thread may call it. */
bool confinement_check_live_path(const struct confinement *confinement, const char *path,
                                 struct error *error);
