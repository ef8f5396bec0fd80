/* The effect that answers with a live value. */
#include <string.h>

#include "engine/world.h"
#include "player/effects.h"
#include "scene/document.h"
#include "scene/live_actions.h"

static bool parse(struct action_parser *parser, struct action *action)
{
    if (!*parser->rest)
        return action_fail_usage(parser, "no name");
    struct expression_parser expressions = action_expression_parser(parser, action);
    action->text = template_parse_reference(&expressions, trim_blanks(parser->rest));
    parser->rest += strlen(parser->rest);
    return action->text;
}

static bool run(const struct effect_context *context, const struct action *action,
                struct effect_result *result, struct error *error)
{
    struct world *world = playback_world(switcher_playback(context->switcher));
    const char *text = world_expand(world, action->text);
    result->reply = text ? json_string(text) : NULL;
    return result->reply || fail_memory(error);
}

const struct effect_type get_effect = {
    .action.name = "get",
    .action.usage = "NAME",
    .action.summary = "Prints what {NAME} stands for",
    .action.flags = ACTION_REPLIES,
    .action.parse = parse,
    .run = run,
};
