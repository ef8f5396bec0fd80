/* [keys] */
#include <stdlib.h>

#include "scene/section_type.h"

struct key_entry {
    int code;
    const struct entry *entry;
};

static int compare_entries(const void *a, const void *b)
{
    const struct key_entry *first = a, *second = b;
    if (first->code != second->code)
        return first->code - second->code;
    return first->entry->line - second->entry->line;
}

/*
 * Sorts the entries by key code and then by line, without those of unknown keys. Returns the count.
 */
static size_t sort_entries(struct scene_parser *parser, const struct section *section,
                           struct key_entry *sorted)
{
    size_t count = 0;
    for (size_t i = 0; i < section->entry_count && parser->diagnostics->count <= MAX_DIAGNOSTICS;
         i++) {
        struct error error;
        sorted[count].entry = &section->entries[i];
        if (parser->request->find_key(section->entries[i].key, &sorted[count].code, &error))
            count++;
        else
            diagnostics_add(parser->diagnostics, parser->file, section->entries[i].line, error);
    }
    qsort(sorted, count, sizeof *sorted, compare_entries);
    return count;
}

/* Of each key's sorted entries, keeps those of the last file that has any. Returns the count. */
static size_t drop_overridden(const struct scene_parser *parser, struct key_entry *sorted,
                              size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const char *file = parser_file_at(parser, sorted[i].entry->line);
        while (kept > 0 && sorted[kept - 1].code == sorted[i].code &&
               parser_file_at(parser, sorted[kept - 1].entry->line) != file)
            kept--;
        sorted[kept++] = sorted[i];
    }
    return kept;
}

static void link_keys(struct scene_parser *parser, const struct section *section,
                      const struct name *self)
{
    (void)self;
    struct scene *scene = parser->scene;
    struct key_entry *sorted = parser_alloc(parser, section->entry_count, sizeof *sorted);
    struct action *action = parser_alloc(parser, section->entry_count, sizeof *action);
    struct binding *bindings = parser_alloc(parser, section->entry_count, sizeof *bindings);
    if (!sorted || !action || !bindings)
        return;

    size_t count = drop_overridden(parser, sorted, sort_entries(parser, section, sorted));
    size_t binding_count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct entry *entry = sorted[i].entry;
        if (i == 0 || sorted[i].code != sorted[i - 1].code)
            bindings[binding_count++] = (struct binding){sorted[i].code, {action, 0}};
        if (read_action_entry(parser, entry, action)) {
            action++;
            bindings[binding_count - 1].actions.count++;
        }
    }
    scene->bindings = bindings;
    scene->binding_count = binding_count;
}

static void warn_keys(struct scene_parser *parser, const struct section *section,
                      const struct name *self)
{
    (void)self;
    for (size_t i = 0; i < section->entry_count && !parser->scene->settings.default_keys; i++)
        if (is_word(section->entries[i].value, "none"))
            warn_entry_no_effect(parser, &section->entries[i],
                                 "default-keys is off, so the key has no action to take away",
                                 NULL);
}

const struct section_type keys_section = {
    .name = "keys",
    .space = NAMES_NONE,
    .link = link_keys,
    .warn = warn_keys,
};
