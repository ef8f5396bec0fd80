#include "player/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scene/actions.h"

/* The time is the first word, or the first two if its unit stands apart. */
static bool read_cue(struct scene *scene, const char *line, struct cue *cue, struct error *error)
{
    const char *ends[2], *at = line;
    for (int i = 0; i < 2; i++) {
        at += strspn(at, " \t");
        ends[i] = at += strcspn(at, " \t");
    }
    for (int i = 1; i >= 0; i--) {
        char time[64];
        snprintf(time, sizeof time, "%.*s", (int)(ends[i] - line), line);
        if (parse_time(time, &cue->reading, error))
            return action_parse(scene, ends[i], FROM_CALLER, &cue->action, error);
    }
    return false;
}

static int compare_cues(const void *a, const void *b)
{
    const struct cue *first = a, *second = b;
    if (first->reading != second->reading)
        return first->reading < second->reading ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

bool script_init(struct script *script, struct scene *scene, const char *const *lines, size_t count,
                 struct error *error)
{
    *script = (struct script){0};
    for (size_t i = 0; i < count; i++) {
        struct cue cue = {.order = i};
        if (!read_cue(scene, lines[i], &cue, error)) {
            error_locate(error, "--do '%.80s'", lines[i]);
            return false;
        }
        if (!array_push(&script->cues, cue)) {
            action_release(&cue.action);
            return fail_memory(error);
        }
    }
    if (count > 0)
        qsort(script->cues.items, count, sizeof(struct cue), compare_cues);
    return true;
}

void script_finish(struct script *script)
{
    for (size_t i = 0; i < script->cues.count; i++)
        action_release(&script->cues.items[i].action);
    free(script->cues.items);
}
