#include "scene/styles.h"

#include <string.h>
#include <strings.h>

static void read_at_depth(struct scene_parser *parser, struct style *style, int depth);

static bool is_style_key(const struct entry *entry)
{
    return strcasecmp(entry->key, "style") == 0;
}

static struct style *find_style(struct scene_parser *parser, const char *name, struct error *error)
{
    const struct name *found =
        names_need(&parser->scene->names, NAMES_PER_KIND, "style", name, error);
    struct style *style = found ? found->data : NULL;
    if (style)
        style->is_used = true;
    return style;
}

static bool read_named_style(struct scene_parser *parser, const char *name, int depth,
                             const struct style **found, struct error *error)
{
    struct style *style = find_style(parser, name, error);
    if (!style)
        return false;
    if (style->state == STYLE_BEING_READ)
        return fail_input(error, "the style \"%.60s\" would use itself; remove it from this line",
                          name);
    if (depth == MAX_STYLE_DEPTH)
        return fail_input(error, "over the limit of %d styles inside each other; join some of them",
                          MAX_STYLE_DEPTH);
    read_at_depth(parser, style, depth + 1);
    *found = style;
    return true;
}

/* Reads the styles that the section names, and returns their number. */
static size_t list_styles(struct scene_parser *parser, const struct section *section, int depth,
                          const struct style *styles[MAX_LISTED_STYLES])
{
    const struct entry *entry = find_entry(section, "style");
    const char *list = entry ? entry->value : "";
    struct error error = {0};
    size_t count = 0;
    for (char name[NAME_BYTES]; !error.fault && next_list_item(&list, name);) {
        if (count == MAX_LISTED_STYLES)
            error_set(&error, FAULT_INPUT, "over the limit of %d styles; join some of them",
                      MAX_LISTED_STYLES);
        else
            count += read_named_style(parser, name, depth, &styles[count], &error);
    }
    if (entry && count == 0 && !error.fault)
        (void)fail_value(&error, entry->value, "the name of a [style]");
    if (error.fault) {
        error_locate(&error, "style");
        parser_add_error(parser, section, "style", error);
    }
    return count;
}

static size_t copy_own_entries(struct scene_parser *parser, const struct section *section,
                               struct entry *entries)
{
    const struct entry *first_style = find_entry(section, "style");
    size_t count = 0;
    for (size_t i = 0; i < section->entry_count; i++) {
        const struct entry *entry = &section->entries[i];
        if (!is_style_key(entry)) {
            entries[count++] = *entry;
        } else if (entry != first_style) {
            struct error error;
            error_set(&error, FAULT_INPUT,
                      "\"style\" is already set on %s; list the styles there, as in style = a, b",
                      parser_line_name(parser, first_style->line, entry->line).text);
            diagnostics_add(parser->diagnostics, parser->file, entry->line, error);
        }
    }
    return count;
}

/* Whether `nearer` has the entry's key. `size` also stands for `width`. */
static bool is_overridden(const struct section *nearer, const struct entry *entry)
{
    const struct entry *winner = find_entry(nearer, entry->key);
    if (!winner && strcasecmp(entry->key, "width") == 0)
        winner = find_entry(nearer, "size");
    if (winner && !winner->style_use)
        entry->style_use->is_taken = true;
    return winner;
}

/* `uses` is NULL, or has an item for each entry of the section, which is then a style. */
static struct section expand(struct scene_parser *parser, const struct section *section, int depth,
                             struct style_use *uses)
{
    const struct style *styles[MAX_LISTED_STYLES];
    size_t style_count = list_styles(parser, section, depth, styles), inherited = 0;
    for (size_t i = 0; i < style_count; i++)
        inherited += styles[i]->section.entry_count;
    struct entry *entries = parser_alloc(parser, section->entry_count + inherited, sizeof *entries);
    struct section expanded = {section->kind, section->name, section->line, entries, 0};
    if (!entries)
        return expanded;

    expanded.entry_count = copy_own_entries(parser, section, entries);
    for (size_t i = 0; uses && i < expanded.entry_count; i++) {
        uses[i].style = section;
        entries[i].style_use = &uses[i];
    }
    while (style_count-- > 0) {
        const struct section nearer = expanded, *style = &styles[style_count]->section;
        for (size_t i = 0; i < style->entry_count; i++)
            if (!is_overridden(&nearer, &style->entries[i]))
                entries[expanded.entry_count++] = style->entries[i];
    }
    return expanded;
}

static void read_at_depth(struct scene_parser *parser, struct style *style, int depth)
{
    if (style->state != STYLE_UNREAD)
        return;
    style->state = STYLE_BEING_READ;
    struct style_use *uses = parser_alloc(parser, style->typed->entry_count, sizeof *uses);
    if (uses)
        style->section = expand(parser, style->typed, depth, uses);
    if (style->section.entry_count > MAX_STYLE_KEYS) {
        parser_errorf(parser, style->typed, NULL,
                      "over the limit of %d keys in a style; remove some", MAX_STYLE_KEYS);
        style->section.entry_count = 0;
    }
    style->state = STYLE_READ;
}

void style_read(struct scene_parser *parser, struct style *style)
{
    read_at_depth(parser, style, 1);
}

const struct section *styles_apply(struct scene_parser *parser, const struct section *section)
{
    struct section *expanded =
        find_entry(section, "style") ? parser_alloc(parser, 1, sizeof *expanded) : NULL;
    if (!expanded)
        return section;
    *expanded = expand(parser, section, 0, NULL);
    return expanded;
}

const struct section *style_find(struct scene_parser *parser, const char *name, struct error *error)
{
    const struct style *style = find_style(parser, name, error);
    return style ? &style->section : NULL;
}

bool key_overrides(const struct section *section, const char *key, const char *other)
{
    const struct entry *first = find_entry(section, key), *second = find_entry(section, other);
    return first && second && first < second && second->style_use &&
           (!first->style_use || first->style_use->style != second->style_use->style);
}
