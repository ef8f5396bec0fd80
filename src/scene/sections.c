#include "scene/sections.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "scene/collide.h"

/* Kinds are read in this order, so that each finds what it names, wherever that stands. */
static const struct section_kind {
    const char *name;
    enum name_space space;
    void (*read)(struct scene_parser *parser, const struct section *section, size_t index);
} kinds[] = {
    {"scene", NAMES_NONE, read_scene_section},      {"image", NAMES_IMAGE, read_image_section},
    {"map", NAMES_LAYER, read_map_section},         {"text", NAMES_LAYER, read_text_section},
    {"sprite", NAMES_LAYER, read_sprite_section},   {"button", NAMES_LAYER, read_button_section},
    {"emitter", NAMES_LAYER, read_emitter_section}, {"timer", NAMES_TIMER, read_timer_section},
    {"keys", NAMES_NONE, read_keys_section},
};

/* What the first pass learns of a section. */
struct heading {
    const struct section_kind *kind; /* NULL if unknown */
    uint32_t index;
};

static const struct section_kind *find_kind(struct scene_parser *parser,
                                            const struct section *section)
{
    struct suggestion suggestion = {.typed = section->kind};
    char known[200] = "";
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (strcasecmp(kinds[i].name, section->kind) == 0)
            return &kinds[i];
        suggestion_offer(&suggestion, kinds[i].name);
        text_list_add(known, sizeof known, kinds[i].name);
    }
    if (suggestion.best)
        parser_errorf(parser, section, NULL, "unknown section [%.60s]; did you mean \"%s\"?",
                      section->kind, suggestion.best);
    else
        parser_errorf(parser, section, NULL,
                      "unknown section [%.60s]; a heading starts with one of %s", section->kind,
                      known);
    return NULL;
}

/* Anything beyond ASCII counts as a letter. */
static void check_name(struct scene_parser *parser, const struct section *section,
                       enum name_space space)
{
    const char *kind = section->kind, *name = section->name;
    unsigned char first = *name;
    if (space == NAMES_NONE && first)
        parser_errorf(parser, section, NULL, "[%s] takes no name; remove \"%.60s\"", kind, name);
    else if (space != NAMES_NONE && !first)
        parser_errorf(parser, section, NULL, "[%s] needs a name, as in [%s logo]", kind, kind);
    else if (first && ((first < 0x80 && !isalpha(first)) || strpbrk(name, " \t,;\"")))
        parser_errorf(parser, section, NULL,
                      "\"%.60s\" cannot be a name; use one word that starts with a letter", name);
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
        if (names[i].space == NAMES_NONE)
            error_set(&error, FAULT_INPUT, "[%s] is repeated from line %d; merge the two",
                      names[i].kind, names[first].line);
        else
            error_set(&error, FAULT_INPUT,
                      "[%s %.60s] repeats the name from line %d; merge the two, or rename one",
                      names[i].kind, names[i].text, names[first].line);
        diagnostics_add(parser->diagnostics, parser->file, names[i].line, error);
    }
}

static bool add_name(struct scene_parser *parser, const struct section *section,
                     struct heading heading)
{
    const struct section_kind *kind = heading.kind;
    const char *text = kind->space == NAMES_NONE ? kind->name : section->name;
    char *copy = parser_alloc(parser, strlen(text) + 1, 1);
    if (!copy)
        return false;
    struct name name = {kind->space, memcpy(copy, text, strlen(text) + 1), kind->name,
                        heading.index, section->line};
    struct error error;
    if (array_push(&parser->scene->names.sorted, name) || fail_memory(&error))
        return true;
    parser_add_error(parser, section, NULL, error);
    return false;
}

static bool make_room(struct scene_parser *parser, const uint32_t counts[NAME_SPACE_COUNT])
{
    struct scene *scene = parser->scene;
    scene->images = parser_alloc(parser, counts[NAMES_IMAGE], sizeof *scene->images);
    parser->image_requests =
        parser_alloc(parser, counts[NAMES_IMAGE], sizeof(struct frame_set_request));
    parser->layers = parser_alloc(parser, counts[NAMES_LAYER], sizeof *parser->layers);
    parser->timers = parser_alloc(parser, counts[NAMES_TIMER], sizeof *parser->timers);
    if (!scene->images || !parser->image_requests || !parser->layers || !parser->timers)
        return false;
    scene->image_count = counts[NAMES_IMAGE];
    scene->plan.layers = parser->layers;
    scene->plan.layer_count = counts[NAMES_LAYER];
    scene->plan.timers = parser->timers;
    scene->plan.timer_count = counts[NAMES_TIMER];
    return true;
}

/* Learns every name, and makes room for what each stands for. */
static bool read_headings(struct scene_parser *parser, const struct document *document,
                          struct heading *headings)
{
    struct scene *scene = parser->scene;
    uint32_t counts[NAME_SPACE_COUNT] = {0};
    for (size_t i = 0; i < document->sections.count; i++) {
        const struct section *section = &document->sections.items[i];
        const struct section_kind *kind = find_kind(parser, section);
        if (!kind)
            continue;
        check_name(parser, section, kind->space);
        headings[i] = (struct heading){kind, counts[kind->space]++};
        if (kind->read == read_sprite_section && scene->first_group < 0)
            scene->first_group = headings[i].index;
        if (!add_name(parser, section, headings[i]))
            return false;
    }
    names_sort(&scene->names);
    report_repeats(parser);

    return make_room(parser, counts);
}

static void number_in_file_order(struct scene_parser *parser, const struct heading *headings,
                                 size_t count)
{
    uint32_t order = 0;
    for (const struct heading *heading = headings; heading < headings + count; heading++) {
        if (heading->kind && heading->kind->space == NAMES_LAYER)
            parser->layers[heading->index].order = order++;
        else if (heading->kind && heading->kind->space == NAMES_TIMER)
            parser->timers[heading->index].order = order++;
    }
}

void read_sections(struct scene_parser *parser, const struct document *document)
{
    const struct section *sections = document->sections.items;
    size_t count = document->sections.count;
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(sections[i].kind, "scene") == 0 && !check_version(parser, &sections[i]))
            return;

    struct heading *headings = parser_alloc(parser, count, sizeof *headings);
    if (!headings || !read_headings(parser, document, headings))
        return;
    number_in_file_order(parser, headings, count);
    read_scene_section(parser, &(struct section){0}, 0); /* the defaults */
    for (const struct section_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        for (size_t i = 0; i < count && parser->diagnostics->fault != FAULT_SYSTEM; i++)
            if (headings[i].kind == kind)
                kind->read(parser, &sections[i], headings[i].index);
    for (size_t i = 0; i < count && parser->diagnostics->fault != FAULT_SYSTEM; i++)
        if (headings[i].kind && headings[i].kind->read == read_sprite_section)
            read_collide_key(parser, &sections[i], headings[i].index);
}
