#include "scene/diagnostics.h"

#include <stdlib.h>
#include <string.h>

void diagnostics_add(struct diagnostics *diagnostics, const char *file, int line,
                     struct error error)
{
    diagnostics->count++;
    if (diagnostics->fault != FAULT_SYSTEM)
        diagnostics->fault = error.fault;
    if (diagnostics->listed.count == MAX_DIAGNOSTICS ||
        !array_reserve(&diagnostics->listed, diagnostics->listed.count + 1))
        return;

    if (file && line > 0)
        error_locate(&error, "%s:%d", file, line);
    else if (file)
        error_locate(&error, "%s", file);
    struct diagnostic diagnostic = {line, strdup(error.message)};
    if (!diagnostic.message)
        return;
    size_t place = diagnostics->listed.count++;
    for (; place > 0 && diagnostics->listed.items[place - 1].line > line; place--)
        diagnostics->listed.items[place] = diagnostics->listed.items[place - 1];
    diagnostics->listed.items[place] = diagnostic;
}

struct error diagnostics_summary(const struct diagnostics *diagnostics)
{
    struct error error;
    if (diagnostics->listed.count == 0)
        (void)fail_memory(&error);
    else if (diagnostics->count == 1)
        error_set(&error, diagnostics->fault, "%s", diagnostics->listed.items[0].message);
    else
        error_set(&error, diagnostics->fault, "%.900s (and %zu more; `kmsprite check` lists them)",
                  diagnostics->listed.items[0].message, diagnostics->count - 1);
    return error;
}

void diagnostics_finish(struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < diagnostics->listed.count; i++)
        free(diagnostics->listed.items[i].message);
    free(diagnostics->listed.items);
    *diagnostics = (struct diagnostics){0};
}
