/* The action that changes a text. */
#include <string.h>

#include "engine/text_layer.h"
#include "engine/world.h"
#include "scene/action_parser.h"
#include "scene/document.h"
#include "scene/text_maker.h"

static bool parse(struct action_parser *parser, struct action *action)
{
    struct scene *scene = parser->scene;
    if (!action_parse_target(parser, action, NAMES_LAYER, "text"))
        return false;
    char *typed = parser->rest;
    parser->rest += strlen(typed);
    struct text_style style = scene->text_cache.styles[action->target];
    if (!style.fonts)
        return true; /* the scene already has an error for that font */
    if (parser->source == FROM_CALLER)
        style = text_style_for_live_text(scene, &style);
    action->rendered = text_render_escaped(&style, unquote(typed), &scene->budget, parser->error);
    return action->rendered;
}

static bool run(struct world *world, const struct action *action)
{
    text_layer_set(world_layer(world, action->target), action->rendered);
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
