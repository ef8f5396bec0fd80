/* The effect that answers with the value of a variable. */
#include "engine/provider.h"
#include "player/effects.h"
#include "scene/action_parser.h"

static bool parse(struct action_parser *parser, struct action *action)
{
    return action_parse_target(parser, action, NAMES_PROVIDER, "var");
}

static bool run(const struct effect_context *context, const struct action *action,
                struct effect_result *result, struct error *error)
{
    const struct world *world = playback_world(switcher_playback(context->switcher));
    result->reply = json_string(provider_text(world_provider(world, action->target)));
    return result->reply || fail_memory(error);
}

const struct effect_type get_effect = {
    .action.name = "get",
    .action.usage = "VAR",
    .action.summary = "Prints the value of a variable",
    .action.flags = ACTION_REPLIES,
    .action.parse = parse,
    .run = run,
};
