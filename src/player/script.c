#include "player/script.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool locate_error(const struct script_entry *entry, struct error *error)
{
    error_locate(error, "--do '%.80s'", entry->line);
    return false;
}

/* The time is the first word, or the first two if its unit stands apart. */
static bool read_time(struct script_entry *entry, struct error *error)
{
    const char *ends[2], *at = entry->line;
    for (int i = 0; i < 2; i++) {
        at += strspn(at, " \t");
        ends[i] = at += strcspn(at, " \t");
    }
    for (int i = 1; i >= 0; i--) {
        char time[64];
        snprintf(time, sizeof time, "%.*s", (int)(ends[i] - entry->line), entry->line);
        entry->action = ends[i];
        if (parse_time(time, &entry->clock_time, error))
            return true;
    }
    if (isalpha((unsigned char)entry->line[strspn(entry->line, " \t")]))
        error_set(error, FAULT_INPUT,
                  "the first word is not a time; write TIME ACTION, as in '2s add 5'");
    return locate_error(entry, error);
}

static bool parse_entry(const struct script_entry *entry, struct scene *scene,
                        struct action *action, struct error *error)
{
    return action_parse(scene, entry->action, FROM_CALLER, action, error) ||
           locate_error(entry, error);
}

static int compare_entries(const void *a, const void *b)
{
    const struct script_entry *first = a, *second = b;
    if (first->clock_time != second->clock_time)
        return first->clock_time < second->clock_time ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

bool script_init(struct script *script, struct scene *scene, const char *const *lines, size_t count,
                 struct error *error)
{
    *script = (struct script){0};
    for (size_t i = 0; i < count; i++) {
        struct script_entry entry = {.order = i, .line = lines[i]};
        if (!read_time(&entry, error))
            return false;
        if (!array_push(&script->entries, entry))
            return fail_memory(error);
    }
    if (count > 0)
        qsort(script->entries.items, count, sizeof(struct script_entry), compare_entries);

    bool same_scene = !scene->has_links;
    for (size_t i = 0; same_scene && i < count; i++) {
        struct action action;
        bool parsed = parse_entry(&script->entries.items[i], scene, &action, error);
        same_scene = parsed && !(action.type->flags & ACTION_CHANGES_SCENE);
        action_release(&action);
        if (!parsed)
            return false;
    }
    return true;
}

void script_finish(struct script *script)
{
    free(script->entries.items);
}

flicks script_next_time(const struct script *script)
{
    return script->next < script->entries.count ? script->entries.items[script->next].clock_time
                                                : NEVER;
}

bool script_take(struct script *script, struct scene *scene, struct action *action,
                 struct error *error)
{
    return parse_entry(&script->entries.items[script->next++], scene, action, error);
}
