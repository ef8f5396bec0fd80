/* The effect that powers the display down and up, and with --cec the television. */
#include "player/blanking.h"
#include "player/effects.h"
#include "scene/action_parser.h"

static bool parse(struct action_parser *parser, struct action *action)
{
    bool on;
    if (!*parser->rest)
        return action_fail_usage(parser, "no on or off");
    if (!parse_switch(action_take_word(parser), &on, parser->error))
        return false;
    action->amount = on;
    return true;
}

static bool run(const struct effect_context *context, const struct action *action,
                struct effect_result *result, struct error *error)
{
    (void)result;
    (void)error;
    if (context->past) {
        context->past->has_blank = true;
        context->past->blank = action->amount;
        return true;
    }
    blanking_set(context->output, context->input, action->amount);
    return true;
}

const struct effect_type blank_effect = {
    .action.name = "blank",
    .action.usage = "on|off",
    .action.summary = "Powers the display down or up",
    .action.parse = parse,
    .run = run,
};
