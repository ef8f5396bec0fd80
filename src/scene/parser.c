#include "scene/parser.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "scene/actions.h"
#include "scene/data_warnings.h"
#include "scene/value_warnings.h"

const struct entry *find_entry(const struct section *section, const char *key)
{
    for (size_t i = 0; key && i < section->entry_count; i++)
        if (strcasecmp(section->entries[i].key, key) == 0)
            return &section->entries[i];
    return NULL;
}

const char *parser_file_at(const struct scene_parser *parser, int line)
{
    return source_file_at(&parser->sources, line)->path;
}

const char *parser_file_of(const struct scene_parser *parser, const struct section *section,
                           const char *key)
{
    const struct entry *entry = find_entry(section, key);
    return parser_file_at(parser, entry ? entry->line : section->line);
}

bool parser_line_is_included(const struct scene_parser *parser, int line)
{
    return parser_file_at(parser, line) != parser_file_at(parser, 0);
}

struct line_name parser_line_name(const struct scene_parser *parser, int line, int seen_from)
{
    const struct source_file *file = source_file_at(&parser->sources, line);
    bool is_same_file = file == source_file_at(&parser->sources, seen_from);
    struct line_name name;
    snprintf(name.text, sizeof name.text, "line %d%s%.256s", line - file->lines_before,
             is_same_file ? "" : " of ", is_same_file ? "" : file->path);
    return name;
}

bool parse_elsewhere(const char *text, void *value, struct error *error)
{
    (void)value;
    return parse_text(text, &text, error);
}

void parser_add_error(struct scene_parser *parser, const struct section *section, const char *key,
                      struct error error)
{
    const struct entry *entry = find_entry(section, key);
    diagnostics_add(parser->diagnostics, parser->file, entry ? entry->line : section->line, error);
}

void parser_add_key_error(struct scene_parser *parser, const struct section *section,
                          const char *key, struct error *error)
{
    error_locate(error, "%s", key);
    parser_add_error(parser, section, key, *error);
}

void parser_add_entry_error(struct scene_parser *parser, const struct entry *entry,
                            struct error *error)
{
    error_locate(error, "%s", entry->key);
    diagnostics_add(parser->diagnostics, parser->file, entry->line, *error);
}

void parser_errorf(struct scene_parser *parser, const struct section *section, const char *key,
                   const char *format, ...)
{
    struct error error = {.fault = FAULT_INPUT};
    va_list arguments;
    va_start(arguments, format);
    text_format_line(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    parser_add_error(parser, section, key, error);
}

void warn_entry_no_effect(struct scene_parser *parser, const struct entry *entry, const char *cause,
                          const char *cure)
{
    if (entry->style_use)
        return;
    char message[400];
    snprintf(message, sizeof message, "\"%.60s\" has no effect, because %s; %s%sremove this line",
             entry->key, cause, cure ? cure : "", cure ? ", or " : "");
    diagnostics_warn(parser->diagnostics, parser->file, entry->line, message);
}

void warn_no_effect(struct scene_parser *parser, const struct section *section, const char *keys,
                    const char *cause, const char *cure)
{
    for (char key[NAME_BYTES]; next_list_item(&keys, key);)
        for (size_t i = 0; i < section->entry_count; i++)
            if (strcasecmp(section->entries[i].key, key) == 0)
                warn_entry_no_effect(parser, &section->entries[i], cause, cure);
}

bool require_key(struct scene_parser *parser, const struct section *section, const char *key,
                 const char *example)
{
    if (find_entry(section, key))
        return true;
    parser_errorf(parser, section, NULL, "[%s %.60s] has no \"%s\"; add a line such as %s = %s",
                  section->kind, section->name, key, key, example);
    return false;
}

void add_to_sprite_limit(struct scene_parser *parser, const struct section *section,
                         const char *key, int64_t count)
{
    bool was_within = parser->sprite_count <= MAX_SPRITES;
    parser->sprite_count = add_saturated(parser->sprite_count, count);
    if (was_within && parser->sprite_count > MAX_SPRITES)
        parser_errorf(parser, section, key, "the scene is over the limit of %d sprites; lower a %s",
                      MAX_SPRITES, key);
}

bool next_list_item(const char **list, char name[NAME_BYTES])
{
    static const char separators[] = ", \t\"'";
    *name = '\0';
    while (!*name && **list) {
        char item[NAME_BYTES];
        *list += strspn(*list, separators);
        size_t length = strcspn(*list, separators);
        snprintf(item, sizeof item, "%.*s", (int)length, *list);
        *list += length;
        snprintf(name, NAME_BYTES, "%s", trim_blanks(item));
    }
    return *name;
}

void *parser_out_of_memory(struct scene_parser *parser)
{
    struct error error;
    (void)fail_memory(&error);
    diagnostics_add(parser->diagnostics, parser->file, 0, error);
    return NULL;
}

void *parser_alloc(struct scene_parser *parser, size_t count, size_t item_bytes)
{
    void *memory = arena_alloc(&parser->scene->arena, count, item_bytes);
    return memory ? memory : parser_out_of_memory(parser);
}

struct frame_set *parser_add_frame_set(struct scene_parser *parser)
{
    struct frame_set *frame_set = parser_alloc(parser, 1, sizeof *frame_set);
    return !frame_set || array_push(&parser->scene->derived_frame_sets, frame_set)
               ? frame_set
               : parser_out_of_memory(parser);
}

/* Keys that people try, and for which the nearest spelling would be wrong advice. */
static const struct {
    const char *key, *cure;
} key_cures[] = {
    {"rotation", "a layer turns by \"angle\" and \"spin\""},
    {"rotate", "a layer turns by \"angle\" and \"spin\", and the screen by --rotate"},
    {"folder", "a [slideshow] takes its folder as \"files\""},
    {"directory", "a [slideshow] takes its folder as \"files\""},
    {"clip", "only a [container] has it, and cuts the layers whose parent it is"},
};

static const char *cure_for_key(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(key_cures); i++)
        if (strcasecmp(key, key_cures[i].key) == 0)
            return key_cures[i].cure;
    return NULL;
}

/* A style's entry is skipped instead, and the style reports it if no section takes it. */
static bool fail_unknown_key(const struct section *section, const struct entry *entry,
                             const struct key_table *tables, struct error *error)
{
    struct suggestion suggestion = {.typed = entry->key};
    for (const struct key_table *table = tables; table->keys; table++)
        for (const struct key *key = table->keys; key->name; key++)
            suggestion_offer(&suggestion, key->name);
    suggestion_offer(&suggestion, "style");
    if (entry->style_use) {
        entry->style_use->is_skipped = true;
        if (suggestion.best)
            entry->style_use->nearest_key = suggestion.best;
        return true;
    }
    const char *cure = cure_for_key(entry->key);
    return fail_input(error, "unknown key \"%.60s\" in [%s%s%.60s]; %s", entry->key, section->kind,
                      *section->name ? " " : "", section->name,
                      cure ? cure
                           : suggestion_advice(&suggestion, "it takes %s", suggestion.offered));
}

enum {
    MAX_KEYS = 64
};

static bool is_same_file(const struct scene_parser *parser, int line, int other_line)
{
    return parser_file_at(parser, line) == parser_file_at(parser, other_line);
}

/*
 * first_lines has, for each row of the tables, the line on which that key was set. In [scene], a
 * key that another file has set is skipped.
 */
static bool read_entry(const struct scene_parser *parser, const struct section *section,
                       const struct entry *entry, const struct key_table *tables,
                       int first_lines[MAX_KEYS], struct error *error)
{
    int *first_line = first_lines;
    for (const struct key_table *table = tables; table->keys; table++) {
        for (const struct key *key = table->keys; key->name; key++, first_line++) {
            if (strcasecmp(key->name, entry->key) != 0)
                continue;
            if (entry->style_use)
                entry->style_use->is_taken = true;
            if (!key->parse || (*first_line && !is_same_file(parser, *first_line, entry->line)))
                return true;
            if (*first_line)
                return fail_input(error, "\"%s\" is already set on %s; keep one of the two",
                                  key->name,
                                  parser_line_name(parser, *first_line, entry->line).text);
            *first_line = entry->line;
            if (key->parse(entry->value, (char *)table->fields + key->offset, error))
                return true;
            error_locate(error, "%s", key->name);
            return false;
        }
    }
    return fail_unknown_key(section, entry, tables, error);
}

bool read_keys(struct scene_parser *parser, const struct section *section,
               const struct key_table *tables)
{
    size_t errors_before = parser->diagnostics->count;
    int first_lines[MAX_KEYS] = {0};
    for (size_t i = 0; i < section->entry_count && parser->diagnostics->count <= MAX_DIAGNOSTICS;
         i++) {
        struct error error;
        if (!read_entry(parser, section, &section->entries[i], tables, first_lines, &error))
            diagnostics_add(parser->diagnostics, parser->file, section->entries[i].line, error);
    }
    return parser->diagnostics->count == errors_before && errors_before <= MAX_DIAGNOSTICS;
}

bool read_action_entry(struct scene_parser *parser, const struct entry *entry,
                       struct action *action)
{
    struct scene *scene = parser->scene;
    struct error error;
    if (is_word(entry->value, "none") || parser->diagnostics->count > MAX_DIAGNOSTICS)
        return false;
    const struct scene_request *request = parser->request;
    scene->action_file = parser_file_at(parser, entry->line);
    scene->action_line = entry->line - source_file_at(&parser->sources, entry->line)->lines_before;
    if (action_parse(scene, entry->value, FROM_SCENE, action, &error) &&
        (!(action->type->flags & ACTION_CHANGES_SCENE) || !action->path || !request->follow_link ||
         request->follow_link(request->link_context, action->path, &error))) {
        warn_of_missing_braces(parser, action->condition, entry->line);
        warn_of_literal_value(parser, action, entry);
        warn_of_data_in_condition((struct data_use){.parser = parser, .line = entry->line},
                                  action->condition);
        return true;
    }
    diagnostics_add(parser->diagnostics, parser->file, entry->line, error);
    return false;
}

struct action_list read_actions(struct scene_parser *parser, const struct section *section,
                                const char *key)
{
    if (!find_entry(section, key))
        return (struct action_list){0};
    struct action *actions = parser_alloc(parser, section->entry_count, sizeof *actions);
    size_t count = 0;
    for (size_t i = 0; actions && i < section->entry_count; i++) {
        const struct entry *entry = &section->entries[i];
        if (strcasecmp(entry->key, key) == 0)
            count += read_action_entry(parser, entry, &actions[count]);
    }
    return (struct action_list){actions, count};
}
