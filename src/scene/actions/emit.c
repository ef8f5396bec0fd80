/* The action that sends words to other programs. */
#include "engine/world.h"
#include "scene/action_parser.h"

static bool parse(struct action_parser *parser, struct action *action)
{
    return (*parser->rest || action_fail_usage(parser, "no words")) &&
           action_parse_text(parser, action);
}

static bool run(struct world *world, const struct action *action)
{
    const char *text = world_expand(world, action->text);
    return text && world_emit(world, text);
}

const struct action_type emit_action = {
    .name = "emit",
    .usage = "WORDS",
    .summary = "Sends an event to the programs that watch the player",
    .flags = ACTION_TAKES_TEXT,
    .parse = parse,
    .run = run,
};
