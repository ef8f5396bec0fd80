/* The actions of --do, each with the clock time at which it runs. */
#pragma once

#include "scene/actions.h"

/* The action is parsed when it is due, since another scene may be playing by then. */
struct script_entry {
    flicks clock_time;
    size_t order;
    const char *line, *action;
};

/* All zeros is an empty script. */
struct script {
    ARRAY(struct script_entry) entries; /* by time, then in the order given */
    size_t next;
};

/*
 * Each line is "TIME ACTION", and must outlive the script. Actions are checked against the scene
 * up to the first that another scene may get. Finish the script also if this fails.
 */
bool script_init(struct script *script, struct scene *scene, const char *const *lines, size_t count,
                 struct error *error);
void script_finish(struct script *script);

/* When the next entry is due, or NEVER. */
flicks script_next_time(const struct script *script);

/* Parses the next entry, and moves past it. Release the action also if this fails. */
bool script_take(struct script *script, struct scene *scene, struct action *action,
                 struct error *error);
