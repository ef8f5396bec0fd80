/* The actions that clients have asked for at a later wall time, with `at TIME ACTION`. */
#pragma once

#include "engine/wall_time.h"
#include "scene/actions.h"

#define MAX_AGENDA_ENTRIES 256

/* The action is parsed when it is due, since another scene may be playing by then. */
struct agenda_entry {
    flicks wall_time;
    char *text;
    bool is_remote;
    char *scene_path; /* the file of a `scene` action, or NULL */
};

/* All zeros is an empty agenda. */
struct agenda {
    ARRAY(struct agenda_entry) entries; /* by time, then in the order of their arrival */
};

void agenda_finish(struct agenda *agenda);

/*
 * If the line starts with `at TIME`, moves past that, and gives the wall time. Otherwise that is
 * NEVER. `zone` is for a date with no offset, and may be NULL. A time before `now` is an error.
 */
bool agenda_read_time(const char **line, flicks now, const char *zone, flicks *wall_time,
                      struct error *error);

/* Copies the texts. `scene_path` may be NULL. */
bool agenda_add(struct agenda *agenda, flicks wall_time, const char *text, bool is_remote,
                const char *scene_path, struct error *error);

/* The first entry, and the first that starts a scene. NULL if there is none. */
const struct agenda_entry *agenda_first(const struct agenda *agenda);
const struct agenda_entry *agenda_first_scene(const struct agenda *agenda);

/* The clock time at which an entry is due. NEVER if the entry is NULL. */
flicks agenda_due_time(const struct agenda_entry *entry, struct wall_setting wall);

/* Removes the first entry, and returns its text for the caller to free. */
char *agenda_take(struct agenda *agenda);
