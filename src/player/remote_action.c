#include "player/remote_action.h"

#include <stdlib.h>
#include <string.h>

bool remote_action_confine(struct action *action, struct confinement *confinement,
                           struct error *error)
{
    const char *name = action->type->name;
    if (action->type->flags & ACTION_LOCAL_ONLY)
        return fail_input(error, "\"%s\" cannot be a remote action; use `kmsprite ctl %s`", name,
                          name);
    confinement->covers_values = true;
    char path[PATH_MAX];
    if (!action->path)
        return true;
    if (!confinement_resolve(confinement, action->path, path, error))
        return false;
    free(action->path);
    return (action->path = strdup(path)) || fail_memory(error);
}
