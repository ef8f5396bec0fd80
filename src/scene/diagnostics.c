#include "scene/diagnostics.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static void locate(struct error *error, const source_files *sources, const char *file, int line)
{
    const struct source_file *source = sources ? source_file_at(sources, line) : NULL;
    if (file && line > 0)
        error_locate(error, "%s:%d", source ? source->path : file,
                     source ? line - source->lines_before : line);
    else if (file)
        error_locate(error, "%s", file);
}

static bool is_listed(const diagnostic_list *list, int line, const char *message)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].line == line && strcmp(list->items[i].message, message) == 0)
            return true;
    return false;
}

/* Drops the message if the list is full or memory runs out. Returns false if it is a repeat. */
static bool insert(diagnostic_list *list, const source_files *sources, const char *file, int line,
                   struct error error)
{
    if (list->count == MAX_DIAGNOSTICS || !array_reserve(list, list->count + 1))
        return true;
    locate(&error, sources, file, line);
    if (is_listed(list, line, error.message))
        return false;
    struct diagnostic diagnostic = {line, strdup(error.message)};
    if (!diagnostic.message)
        return true;
    size_t index = list->count++;
    for (; index > 0 && list->items[index - 1].line > line; index--)
        list->items[index] = list->items[index - 1];
    list->items[index] = diagnostic;
    return true;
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
    diagnostics->repeats += !insert(&diagnostics->listed, diagnostics->sources, file, line, shown);
}

void diagnostics_warn(struct diagnostics *diagnostics, const char *file, int line,
                      const char *message)
{
    struct error warning;
    error_set(&warning, FAULT_NONE, "warning: %s", message);
    insert(&diagnostics->warnings, diagnostics->sources, file, line, warning);
}

void diagnostics_note(struct diagnostics *diagnostics, const char *file, int line,
                      const char *message)
{
    struct error note;
    error_set(&note, FAULT_NONE, "note: %s", message);
    insert(&diagnostics->warnings, diagnostics->sources, file, line, note);
}

struct error diagnostics_summary(const struct diagnostics *diagnostics)
{
    struct error error;
    size_t count = diagnostics->count - diagnostics->repeats;
    if (diagnostics->listed.count == 0)
        (void)fail_memory(&error);
    else if (count == 1)
        error_set(&error, diagnostics->fault, "%s", diagnostics->listed.items[0].message);
    else
        error_set(&error, diagnostics->fault, "%.900s (and %zu more; `kmsprite check` lists them)",
                  diagnostics->listed.items[0].message, count - 1);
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
