/* The actions that change a variable. */
#include "engine/variable.h"
#include "engine/world.h"
#include "scene/action_parser.h"

static bool parse_set(struct action_parser *parser, struct action *action)
{
    return action_parse_target(parser, action, NAMES_PROVIDER, "var") &&
           (*parser->rest || action_fail_usage(parser, "no value (an empty one is \"\")")) &&
           action_parse_text(parser, action);
}

static bool run_set(struct world *world, const struct action *action)
{
    const char *text = world_expand(world, action->text);
    return text && variable_set(world_provider(world, action->target), text);
}

static bool parse_step(struct action_parser *parser, struct action *action)
{
    action->amount = DECIMAL_ONE;
    return action_parse_target(parser, action, NAMES_PROVIDER, "var") &&
           (!*parser->rest ||
            parse_decimal(action_take_word(parser), &action->amount, parser->error));
}

static bool run_inc(struct world *world, const struct action *action)
{
    return variable_add(world_provider(world, action->target), action->amount);
}

static bool run_dec(struct world *world, const struct action *action)
{
    return variable_add(world_provider(world, action->target), -action->amount);
}

const struct action_type set_action = {
    .name = "set",
    .usage = "VAR VALUE",
    .summary = "Sets a variable to a number or a text",
    .flags = ACTION_TAKES_TEXT,
    .parse = parse_set,
    .run = run_set,
};

const struct action_type inc_action = {
    .name = "inc",
    .usage = "VAR [N]",
    .summary = "Adds N to a variable, or 1",
    .parse = parse_step,
    .run = run_inc,
};

const struct action_type dec_action = {
    .name = "dec",
    .usage = "VAR [N]",
    .summary = "Subtracts N from a variable, or 1",
    .parse = parse_step,
    .run = run_dec,
};
