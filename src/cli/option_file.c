#include "cli/option_file.h"

#include <string.h>

#include "scene/document.h"
#include "scene/scan.h"

#define MAX_FILE_BYTES (64 << 10)

static const char *const names[] = {"rotate", "mode", "connector", "format", "touch",
                                    "hud",    "cec",  "zone",      NULL};

/* `lines` has the line on which each name was set, or 0. */
static bool apply_entry(struct options *options, const struct entry *entry, int *lines,
                        struct error *error)
{
    int index;
    if (!parse_choice(entry->key, names, &index, error))
        return false;
    if (lines[index])
        return fail_input(error, "%s is set on line %d too; keep one of them", names[index],
                          lines[index]);
    lines[index] = entry->line;

    /* No value contains #, so it starts a comment. The document's text may be cut in place. */
    char *end = strchr(entry->value, '#');
    while (end && end >= entry->value && strchr("# \t", *end))
        *end-- = '\0';
    return options_set(options, names[index], entry->value, error);
}

bool option_file_read(struct options *options, const char *path, struct error *error)
{
    struct bytes file;
    if (!file_read(path, MAX_FILE_BYTES, &file, error))
        return false;

    struct document *document = &options->options_document;
    struct diagnostics diagnostics = {0};
    int lines[COUNT_OF(names)] = {0};
    document_read(document, file, path, HEADINGS_OPTIONAL, &diagnostics);
    for (size_t i = 0; i < document->entries.count; i++)
        if (!apply_entry(options, &document->entries.items[i], lines, error))
            diagnostics_add(&diagnostics, path, document->entries.items[i].line, *error);

    bool valid = diagnostics.count == 0;
    if (!valid)
        *error = diagnostics_summary(&diagnostics);
    diagnostics_finish(&diagnostics);
    bytes_free(&file);
    return valid;
}
