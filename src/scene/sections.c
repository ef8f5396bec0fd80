#include "scene/sections.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "scene/layer_options.h"
#include "scene/layer_parents.h"
#include "scene/section_type.h"
#include "scene/styles.h"
#include "scene/value_names.h"
#include "scene/value_warnings.h"

/*
 * One row for each file in sections/. Types are read in this order, so a type comes after those
 * whose data its `read` uses.
 */
#define SECTION_TYPES(ROW)                                                                         \
    ROW(scene_section)                                                                             \
    ROW(var_section)                                                                               \
    ROW(data_section)                                                                              \
    ROW(schedule_section)                                                                          \
    ROW(container_section)                                                                         \
    ROW(image_section)                                                                             \
    ROW(slideshow_section)                                                                         \
    ROW(video_section)                                                                             \
    ROW(map_section)                                                                               \
    ROW(text_section)                                                                              \
    ROW(clock_section)                                                                             \
    ROW(table_section)                                                                             \
    ROW(sprite_section)                                                                            \
    ROW(button_section)                                                                            \
    ROW(box_section)                                                                               \
    ROW(qr_section)                                                                                \
    ROW(input_section)                                                                             \
    ROW(emitter_section)                                                                           \
    ROW(sound_section)                                                                             \
    ROW(timer_section)                                                                             \
    ROW(tween_section)                                                                             \
    ROW(keys_section)                                                                              \
    ROW(style_section)

#define DECLARATION(type) extern const struct section_type type;
#define ADDRESS(type) &(type),
SECTION_TYPES(DECLARATION)
static const struct section_type *const types[] = {SECTION_TYPES(ADDRESS)};

/* A section of a known type. */
struct typed_section {
    const struct section_type *type;
    const struct section *section;
    struct name name;
};

struct section_list {
    struct typed_section *items; /* in file order */
    size_t count;
};

static const struct section_type *find_type(struct scene_parser *parser,
                                            const struct section *section)
{
    struct suggestion suggestion = {.typed = section->kind};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (strcasecmp(types[i]->name, section->kind) == 0)
            return types[i];
        suggestion_offer(&suggestion, types[i]->name);
    }
    parser_errorf(
        parser, section, NULL, "unknown section [%.60s]; %s", section->kind,
        suggestion_advice(&suggestion, "a heading starts with one of %s", suggestion.offered));
    return NULL;
}

/* Every non-ASCII character counts as a letter. */
static void check_name(struct scene_parser *parser, const struct section *section,
                       enum name_space space)
{
    const char *kind = section->kind, *name = section->name;
    unsigned char first = *name;
    struct error error;
    if (space == NAMES_NONE && first)
        parser_errorf(parser, section, NULL, "[%s] takes no name; remove \"%.60s\"", kind, name);
    else if (space != NAMES_NONE && !first)
        parser_errorf(parser, section, NULL, "[%s] needs a name, as in [%s logo]", kind, kind);
    else if (first && ((first < 0x80 && !isalpha(first)) || strpbrk(name, " \t,;\"")))
        parser_errorf(parser, section, NULL,
                      "\"%.60s\" cannot be a name; use one word that starts with a letter", name);
    else if (space == NAMES_PROVIDER && !value_name_check(name, &error))
        parser_add_error(parser, section, NULL, error);
}

static void report_repeats(struct scene_parser *parser)
{
    const struct name *names = parser->scene->names.sorted.items;
    for (size_t i = 1, first = 0; i < parser->scene->names.sorted.count; i++) {
        if (!names_equal(&names[first], &names[i])) {
            first = i;
            continue;
        }
        struct error error;
        struct line_name place = parser_line_name(parser, names[first].line, names[i].line);
        if (names[i].space == NAMES_NONE)
            error_set(&error, FAULT_INPUT, "[%s] is repeated from %s; merge the two", names[i].kind,
                      place.text);
        else
            error_set(&error, FAULT_INPUT,
                      "[%s %.60s] repeats the name from %s; merge the two, or rename one",
                      names[i].kind, names[i].text, place.text);
        diagnostics_add(parser->diagnostics, parser->file, names[i].line, error);
    }
}

/* Allocates the section's data, and adds its name to the scene. */
static bool add_section(struct scene_parser *parser, struct section_list *list,
                        const struct section_type *type, const struct section *section,
                        uint32_t index)
{
    struct scene *scene = parser->scene;
    const char *text = type->space == NAMES_NONE ? "" : section->name;
    struct name name = {
        .space = type->space,
        .text = arena_strndup(&scene->arena, text, strlen(text)),
        .kind = type->name,
        .index = index,
        .line = section->line,
        .data = arena_alloc(&scene->arena, type->data_size, 1),
    };
    if (!name.text || !name.data || !array_push(&scene->names.sorted, name)) {
        parser_out_of_memory(parser);
        return false;
    }
    list->items[list->count++] = (struct typed_section){type, section, name};
    return true;
}

static bool has_type(const struct section_list *list, const struct section_type *type)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].type == type)
            return true;
    return false;
}

/* Lists the sections with their types, and counts those of each name space. */
static bool read_headings(struct scene_parser *parser, const struct document *document,
                          struct section_list *list, uint32_t counts[NAME_SPACE_COUNT])
{
    for (size_t i = 0; i < document->sections.count; i++) {
        const struct section *section = &document->sections.items[i];
        const struct section_type *type = find_type(parser, section);
        if (!type)
            continue;
        check_name(parser, section, type->space);
        if (!add_section(parser, list, type, section, counts[type->space]++))
            return false;
    }
    static const struct section empty = {.kind = "", .name = ""};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i]->space == NAMES_NONE && !has_type(list, types[i]) &&
            !add_section(parser, list, types[i], &empty, 0))
            return false;
    names_sort(&parser->scene->names);
    report_repeats(parser);
    return true;
}

/* Allocates the plan's arrays, and numbers all but the sounds in file order. */
static bool allocate_plan(struct scene_parser *parser, const struct section_list *list,
                          const uint32_t counts[NAME_SPACE_COUNT])
{
    struct plan *plan = &parser->scene->plan;
    plan->layer_count = counts[NAMES_LAYER];
    plan->timer_count = counts[NAMES_TIMER];
    plan->tween_count = counts[NAMES_TWEEN];
    plan->provider_count = counts[NAMES_PROVIDER];
    plan->providers = parser->providers =
        parser_alloc(parser, plan->provider_count, sizeof *plan->providers);
    plan->watchers = parser->scene->watchers =
        parser_alloc(parser, plan->provider_count + plan->layer_count, sizeof *plan->watchers);
    plan->layers = parser->layers = parser_alloc(parser, plan->layer_count, sizeof *plan->layers);
    plan->timers = parser->timers = parser_alloc(parser, plan->timer_count, sizeof *plan->timers);
    plan->tweens = parser->tweens = parser_alloc(parser, plan->tween_count, sizeof *plan->tweens);
    plan->sound_count = counts[NAMES_SOUND];
    plan->sounds = parser->sounds = parser_alloc(parser, plan->sound_count, sizeof *plan->sounds);
    parser->uses_filter = parser_alloc(parser, plan->layer_count, sizeof *parser->uses_filter);
    if (!parser->uses_filter || !plan->layers || !plan->timers || !plan->tweens ||
        !plan->providers || !plan->watchers || !plan->sounds)
        return false;

    uint32_t order = 0;
    for (size_t i = 0; i < list->count; i++) {
        const struct name *name = &list->items[i].name;
        if (name->space == NAMES_LAYER)
            parser->layers[name->index].order = order++;
        else if (name->space == NAMES_TIMER)
            parser->timers[name->index].order = order++;
        else if (name->space == NAMES_TWEEN)
            parser->tweens[name->index].order = order++;
        else if (name->space == NAMES_PROVIDER)
            parser->providers[name->index].order = order++;
    }
    return true;
}

/* In [keys], `style` would be the name of a key. */
static void apply_styles(struct scene_parser *parser, struct section_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].type == &style_section)
            ((struct style *)list->items[i].name.data)->typed = list->items[i].section;
    for (size_t i = 0; i < list->count; i++) {
        struct typed_section *item = &list->items[i];
        if (item->type == &style_section)
            style_read(parser, item->name.data);
        else if (item->type != &keys_section)
            item->section = styles_apply(parser, item->section);
    }
}

/* Calls `reader`, unless it is NULL, for each section of one type. */
static void run_reader(struct scene_parser *parser, const struct section_list *list,
                       const struct section_type *type, section_reader *reader)
{
    for (size_t i = 0; reader && i < list->count && parser->diagnostics->fault != FAULT_SYSTEM; i++)
        if (list->items[i].type == type)
            reader(parser, list->items[i].section, &list->items[i].name);
}

/* Calls `reader` for each layer. */
static void run_on_layers(struct scene_parser *parser, const struct section_list *list,
                          section_reader *reader)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].name.space == NAMES_LAYER)
            reader(parser, list->items[i].section, &list->items[i].name);
}

void sections_read(struct scene_parser *parser, const struct document *document)
{
    struct section_list list = {
        parser_alloc(parser, document->sections.count + COUNT_OF(types), sizeof *list.items), 0};
    uint32_t counts[NAME_SPACE_COUNT] = {0};
    if (!list.items || !read_headings(parser, document, &list, counts) ||
        !allocate_plan(parser, &list, counts))
        return;
    apply_styles(parser, &list);
    run_on_layers(parser, &list, layer_parents_read);
    run_on_layers(parser, &list, layer_parents_check_cycle);
    run_on_layers(parser, &list, layer_parents_check_depth);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        run_reader(parser, &list, types[i], types[i]->read);
    run_on_layers(parser, &list, layer_options_link);
    layer_options_set_defaults(parser);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        run_reader(parser, &list, types[i], types[i]->link);
    for (size_t i = 0; i < COUNT_OF(types) && parser->diagnostics->count == 0; i++)
        run_reader(parser, &list, types[i], types[i]->warn);
    if (parser->diagnostics->count == 0)
        run_on_layers(parser, &list, layer_options_warn_transform);
    warn_of_mistyped_references(parser, document);
}

void sections_finish(const struct names *names)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        for (size_t k = 0; types[i]->finish && k < names->sorted.count; k++)
            if (names->sorted.items[k].kind == types[i]->name)
                types[i]->finish(names->sorted.items[k].data);
}
