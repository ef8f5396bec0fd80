#include "scene/diagnostics.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* Drops the message if the list is full or memory runs out. */
static void insert(diagnostic_list *list, const char *file, int line, struct error error)
{
    if (list->count == MAX_DIAGNOSTICS || !array_reserve(list, list->count + 1))
        return;
    if (file && line > 0)
        error_locate(&error, "%s:%d", file, line);
    else if (file)
        error_locate(&error, "%s", file);
    struct diagnostic diagnostic = {line, strdup(error.message)};
    if (!diagnostic.message)
        return;
    size_t index = list->count++;
    for (; index > 0 && list->items[index - 1].line > line; index--)
        list->items[index] = list->items[index - 1];
    list->items[index] = diagnostic;
}

void diagnostics_add(struct diagnostics *diagnostics, const char *file, int line,
                     struct error error)
{
    diagnostics->count++;
    if (diagnostics->fault != FAULT_SYSTEM)
        diagnostics->fault = error.fault;
    /* A no-break space looks like a space, so a message that quotes one has to point it out. */
    struct error shown = error;
    if (strstr(error.message, NO_BREAK_SPACE))
        error_set(&shown, error.fault,
                  "%.900s (this has a no-break space, U+00A0; type a plain space instead)",
                  error.message);
    insert(&diagnostics->listed, file, line, shown);
}

void diagnostics_warn(struct diagnostics *diagnostics, const char *file, int line,
                      const char *message)
{
    struct error warning;
    error_set(&warning, FAULT_NONE, "warning: %s", message);
    insert(&diagnostics->warnings, file, line, warning);
}

void diagnostics_note(struct diagnostics *diagnostics, const char *file, int line,
                      const char *message)
{
    struct error note;
    error_set(&note, FAULT_NONE, "note: %s", message);
    insert(&diagnostics->warnings, file, line, note);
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

static void free_list(diagnostic_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].message);
    free(list->items);
}

void diagnostics_finish(struct diagnostics *diagnostics)
{
    free_list(&diagnostics->listed);
    free_list(&diagnostics->warnings);
    *diagnostics = (struct diagnostics){0};
}
