#include "scene/mistakes.h"

#include <stdlib.h>
#include <string.h>

void mistakes_add(struct mistakes *mistakes, const char *file, int line, struct error error)
{
    mistakes->count++;
    if (mistakes->fault != FAULT_SYSTEM)
        mistakes->fault = error.fault;
    if (mistakes->listed.count == MAX_MISTAKES ||
        !array_reserve(&mistakes->listed, mistakes->listed.count + 1))
        return;

    if (file && line > 0)
        error_locate(&error, "%s:%d", file, line);
    else if (file)
        error_locate(&error, "%s", file);
    struct mistake mistake = {line, strdup(error.message)};
    if (!mistake.message)
        return;
    size_t place = mistakes->listed.count++;
    for (; place > 0 && mistakes->listed.items[place - 1].line > line; place--)
        mistakes->listed.items[place] = mistakes->listed.items[place - 1];
    mistakes->listed.items[place] = mistake;
}

struct error mistakes_summary(const struct mistakes *mistakes)
{
    struct error error;
    if (mistakes->listed.count == 0)
        (void)fail_memory(&error);
    else if (mistakes->count == 1)
        error_set(&error, mistakes->fault, "%s", mistakes->listed.items[0].message);
    else
        error_set(&error, mistakes->fault, "%.900s (and %zu more; `kmsprite check` lists them)",
                  mistakes->listed.items[0].message, mistakes->count - 1);
    return error;
}

void mistakes_finish(struct mistakes *mistakes)
{
    for (size_t i = 0; i < mistakes->listed.count; i++)
        free(mistakes->listed.items[i].message);
    free(mistakes->listed.items);
    *mistakes = (struct mistakes){0};
}
