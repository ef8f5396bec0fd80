#include "player/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool blame_cue(const struct cue *cue, struct error *error)
{
    error_locate(error, "--do '%.80s'", cue->line);
    return false;
}

/* The time is the first word, or the first two if its unit stands apart. */
static bool read_time(struct cue *cue, struct error *error)
{
    const char *ends[2], *at = cue->line;
    for (int i = 0; i < 2; i++) {
        at += strspn(at, " \t");
        ends[i] = at += strcspn(at, " \t");
    }
    for (int i = 1; i >= 0; i--) {
        char time[64];
        snprintf(time, sizeof time, "%.*s", (int)(ends[i] - cue->line), cue->line);
        cue->action = ends[i];
        if (parse_time(time, &cue->clock_time, error))
            return true;
    }
    return blame_cue(cue, error);
}

bool cue_read(const struct cue *cue, struct scene *scene, struct action *action,
              struct error *error)
{
    return action_parse(scene, cue->action, FROM_CALLER, action, error) || blame_cue(cue, error);
}

static int compare_cues(const void *a, const void *b)
{
    const struct cue *first = a, *second = b;
    if (first->clock_time != second->clock_time)
        return first->clock_time < second->clock_time ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

bool script_init(struct script *script, struct scene *scene, const char *const *lines, size_t count,
                 struct error *error)
{
    *script = (struct script){0};
    for (size_t i = 0; i < count; i++) {
        struct cue cue = {.order = i, .line = lines[i]};
        if (!read_time(&cue, error))
            return false;
        if (!array_push(&script->cues, cue))
            return fail_memory(error);
    }
    if (count > 0)
        qsort(script->cues.items, count, sizeof(struct cue), compare_cues);

    for (size_t i = 0, sure = !scene->has_links; sure && i < count; i++) {
        struct action action;
        if (!cue_read(&script->cues.items[i], scene, &action, error))
            return false;
        sure = action.kind != ACTION_SCENE;
        action_release(&action);
    }
    return true;
}

void script_finish(struct script *script)
{
    free(script->cues.items);
}
