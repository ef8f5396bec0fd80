#include "scene/confinement.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"

static bool find_real_folder(const char *file, char real[PATH_MAX])
{
    char folder[PATH_MAX];
    return path_resolve(file, ".", folder, &(struct error){0}) && realpath(folder, real);
}

static bool is_within(const char *folder, const char *path)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(folder, path, length) == 0 && (path[length] == '/' || !path[length]);
}

/* The folder in which the name stands counts too, since the file's own paths start from there. */
static bool is_inside(const struct confinement *confinement, const char *path)
{
    char folder[PATH_MAX], real[PATH_MAX];
    return confinement->first_scene && find_real_folder(confinement->first_scene, folder) &&
           realpath(path, real) && is_within(folder, real) && find_real_folder(path, real) &&
           is_within(folder, real);
}

/* A missing file gets the same words as one outside, so they do not tell what exists there. */
static bool fail_outside(const char *name, struct error *error)
{
    return fail_input(error,
                      "there is no file \"%s\" inside the scene's folder, and a remote action "
                      "can use no other",
                      name);
}

static bool has_parent_step(const char *name)
{
    for (size_t length; *(name += strspn(name, "/\\")); name += length) {
        length = strcspn(name, "/\\");
        if (length == 2 && strncmp(name, "..", 2) == 0)
            return true;
    }
    return false;
}

bool confinement_resolve(const struct confinement *confinement, const char *name,
                         char path[PATH_MAX], struct error *error)
{
    if (*name == '/' || *name == '\\' || has_parent_step(name))
        return fail_input(error, "a remote action gives its path from the scene's folder, with no "
                                 "\"..\" and no / at its start");
    return path_resolve(confinement->first_scene, name, path, error) &&
           (is_inside(confinement, path) || fail_outside(name, error));
}

bool confinement_check_live_path(const struct confinement *confinement, const char *path,
                                 struct error *error)
{
    return !confinement || !confinement->covers_values || is_inside(confinement, path) ||
           fail_outside(path, error);
}
