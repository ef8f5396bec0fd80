/* The action that changes a text. */
#include "scene/sections/text.h"
#include "engine/world.h"
#include "scene/action_parser.h"
#include "scene/live_actions.h"
#include "scene/template_source.h"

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

static bool parse(struct action_parser *parser, struct action *action)
{
    struct scene *scene = parser->scene;
    if (*parser->rest == '{' && action_text_is_live(parser, parser->rest))
        return fail_input(parser->error, "the name after \"text\" cannot be a {…}; write one "
                                         "`if` line for each text");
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
    if (action->source)
        text_layer_set_source(layer, action->source);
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
