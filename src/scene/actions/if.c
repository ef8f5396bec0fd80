/* `if` becomes the action after its colon, with a condition that the world tests first. */
#include "scene/actions.h"
#include "scene/live_actions.h"

static bool parse_condition(struct action_parser *parser, struct action *action)
{
    if (!*parser->rest)
        return action_fail_usage(parser, "no condition");
    struct expression_parser expressions = action_expression_parser(parser, action);
    const char *end = parser->rest;
    struct condition *condition = condition_parse_to_colon(&expressions, &end);
    if (!condition)
        return false;
    parser->rest += end - parser->rest;
    condition->also = action->condition;
    action->condition = condition;
    return *parser->rest || action_fail_usage(parser, "no action");
}

static bool parse(struct action_parser *parser, struct action *action)
{
    const struct action_type *if_type = parser->type;
    while (parser->type == if_type) {
        if (!parse_condition(parser, action))
            return false;
        parser->type =
            action_type_find(parser->scene->effects, action_take_word(parser), parser->error);
    }
    if (parser->type && parser->type->flags & ACTION_REPLIES)
        return fail_input(parser->error, "\"%s\" answers a caller, so it cannot follow an if",
                          parser->type->name);
    return parser->type && action_parse_operands(parser, action);
}

const struct action_type if_action = {
    .name = "if",
    .usage = "CONDITION: ACTION",
    .summary = "Runs the action if the condition holds",
    .flags = ACTION_TAKES_TEXT | ACTION_PARSES_SLOWLY,
    .parse = parse,
};
