#include "cli/option_file.h"

#include <string.h>

#include "scene/document.h"
#include "scene/scan.h"

#define MAX_FILE_BYTES (64 << 10)

static const char *const names[] = {
    "rotate", "mode",  "connector",  "format",   "planes", "touch", "hud", "cec",
    "zone",   "audio", "brightness", "viewport", "layout", "sync",  "set", NULL};

/* Cuts the text at `hash`, unless that is NULL, along with the blanks before it. */
static void cut_comment(const char *text, char *hash)
{
    while (hash && hash >= text && strchr("# \t", *hash))
        *hash-- = '\0';
}

/* Removes quotes and a comment. The value may hold a #, so a comment needs a blank before it. */
static void clean_preset(char *text)
{
    char *equals = strchr(text, '=');
    if (!equals)
        return;
    char *value = equals + 1 + strspn(equals + 1, " \t");
    char *closing = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;
    char *hash = closing ? closing : value;
    while (*hash && !(*hash == '#' && hash > value && strchr(" \t", hash[-1])))
        hash++;
    cut_comment(value + 1, *hash ? hash : NULL);
    value = unquote(value);
    memmove(equals + 1, value, strlen(value) + 1);
}

/* `lines` has the line on which each name was set, or 0. */
static bool apply_entry(struct options *options, const struct entry *entry, int *lines,
                        struct error *error)
{
    int index;
    if (!parse_choice(entry->key, names, &index, error))
        return false;
    bool is_preset = strcmp(names[index], "set") == 0;
    if (lines[index] && !is_preset)
        return fail_input(error, "%s is set on line %d too; keep one of them", names[index],
                          lines[index]);
    lines[index] = entry->line;

    /* The document's text may be cut in place. */
    if (is_preset)
        clean_preset((char *)entry->value);
    else
        cut_comment(entry->value, strchr(entry->value, '#'));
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
