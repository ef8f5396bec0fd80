/* Actions that a caller has laid down for certain times. */
#pragma once

#include "scene/actions.h"

/* Its action is read when its time has come, since the scene may be another by then. */
struct script_entry {
    flicks clock_time;
    size_t order;
    const char *line, *action;
};

/* By time, and at one time in the order given. All zeros is an empty script. */
struct script {
    ARRAY(struct script_entry) entries;
};

/*
 * Each line is "TIME ACTION", and must outlive the script. Actions are checked against the scene
 * as far as it is sure to be playing. Finish the script either way.
 */
bool script_init(struct script *script, struct scene *scene, const char *const *lines, size_t count,
                 struct error *error);
void script_finish(struct script *script);

/* Release the action afterwards. */
bool script_entry_parse(const struct script_entry *entry, struct scene *scene,
                        struct action *action, struct error *error);
