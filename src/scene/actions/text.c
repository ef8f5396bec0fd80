/* The action that changes a text. */
#include "scene/sections/text.h"
#include "engine/world.h"
#include "scene/action_parser.h"
#include "scene/live_actions.h"
#include "scene/template_source.h"

/* An upper estimate of what one layer needs for a source, or to watch one value. */
#define SOURCE_BYTES 100

/* The words of a scene's action are drawn while it loads, unless they have a `{…}`. */
static bool parse_scene_words(struct action_parser *parser, struct action *action,
                              struct text_data *data, const char *typed)
{
    struct scene *scene = parser->scene;
    struct text_source *source;
    const char *words;
    if (!template_source_parse(scene, action->target, typed, data->separator, &source, &words,
                               parser->error))
        return false;
    if (source)
        text_data_add_source(data, source);
    else
        action->rendered = text_render(&data->maker.style, words, &scene->budget, parser->error);
    action->source = source;
    return source || action->rendered;
}

/* The layer is known only when the action runs, so each [text] gets a source of the words. */
static bool parse_words_for_any_text(struct action_parser *parser, struct action *action)
{
    struct scene *scene = parser->scene;
    size_t layer_count = scene->plan.layer_count;
    const char *words = text_unescaped(&scene->arena, action_take_file_name(parser));
    const struct text_source **sources = arena_alloc(&scene->arena, layer_count, sizeof *sources);
    if (!words || !sources)
        return fail_memory(parser->error);
    struct expression_parser expressions = action_expression_parser(parser, action);
    const struct text_template *template = template_parse(&expressions, words);
    if (!template ||
        !budget_reserve(&scene->budget,
                        (uint64_t)layer_count * (1 + template->reads.count) * SOURCE_BYTES,
                        parser->error))
        return false;
    for (size_t i = 0; i < scene->names.sorted.count; i++) {
        const struct name *name = &scene->names.sorted.items[i];
        if (strcmp(name->kind, "text") != 0)
            continue;
        struct text_data *data = name->data;
        struct text_source *source =
            template_source_create(scene, name->index, template, data->separator, parser->error);
        if (!source)
            return false;
        text_data_add_source(data, source);
        sources[name->index] = source;
    }
    action->sources = sources;
    return true;
}

static bool parse(struct action_parser *parser, struct action *action)
{
    struct scene *scene = parser->scene;
    if (action_word_is_live(parser))
        return action_parse_target(parser, action, NAMES_LAYER, "text") &&
               parse_words_for_any_text(parser, action);
    const struct name *name = action_take_name(parser, NAMES_LAYER, "text");
    if (!name)
        return false;
    action->target = name->index;
    char *typed = parser->rest;
    parser->rest += strlen(typed);
    struct text_data *data = name->data;
    if (!data->maker.style.fonts)
        return true; /* the scene already has an error for that font */
    if (parser->source != FROM_CALLER)
        return parse_scene_words(parser, action, data, unquote(typed));
    const struct text_style style = text_style_for_live_text(scene, &data->maker.style);
    action->rendered = text_render_escaped(&style, unquote(typed), &scene->budget, parser->error);
    return action->rendered;
}

static bool run(struct world *world, const struct action *action)
{
    struct layer *layer = world_layer(world, action->target);
    const struct text_source *source =
        action->sources ? action->sources[action->target] : action->source;
    if (source)
        text_layer_set_source(layer, source);
    else
        text_layer_set(layer, action->rendered);
    world_schedule_layer(world, layer);
    return true;
}

const struct action_type text_action = {
    .name = "text",
    .usage = "NAME WORDS",
    .summary = "Changes a text",
    .flags = ACTION_PARSES_SLOWLY | ACTION_TAKES_TEXT,
    .parse = parse,
    .run = run,
};
