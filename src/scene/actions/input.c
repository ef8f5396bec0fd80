/* The actions that edit an [input], as its keys do. */
#include "engine/text_input.h"
#include "scene/action_parser.h"

static bool parse_name(struct action_parser *parser, struct action *action)
{
    return action_parse_target(parser, action, NAMES_PROVIDER, "input");
}

static bool parse_type(struct action_parser *parser, struct action *action)
{
    return parse_name(parser, action) &&
           (*parser->rest || action_fail_usage(parser, "no text (a space is \" \")")) &&
           action_parse_text(parser, action);
}

static bool run_type(struct world *world, const struct action *action)
{
    const char *text = world_expand(world, action->text);
    if (text)
        text_input_type(world, action->target, text);
    return text;
}

static bool run_erase(struct world *world, const struct action *action)
{
    text_input_erase(world, action->target);
    return true;
}

static bool run_enter(struct world *world, const struct action *action)
{
    return text_input_enter(world, action->target);
}

const struct action_type type_action = {
    .name = "type",
    .usage = "INPUT TEXT",
    .summary = "Adds the text to an input",
    .flags = ACTION_TAKES_TEXT,
    .parse = parse_type,
    .run = run_type,
};

const struct action_type erase_action = {
    .name = "erase",
    .usage = "INPUT",
    .summary = "Removes the last character of an input",
    .parse = parse_name,
    .run = run_erase,
};

const struct action_type enter_action = {
    .name = "enter",
    .usage = "INPUT",
    .summary = "Runs an input's on-enter and clears it, unless it is empty",
    .parse = parse_name,
    .run = run_enter,
};
