/* The effect that sets the volume of the whole mix. */
#include "player/effects.h"
#include "scene/action_parser.h"

static bool parse(struct action_parser *parser, struct action *action)
{
    fixed volume;
    if (!*parser->rest)
        return action_fail_usage(parser, "no percentage");
    /* All that remains, since there may be a space before the percent sign. */
    if (!parse_volume(action_take_file_name(parser), &volume, parser->error))
        return false;
    action->amount = volume;
    return true;
}

static bool run(const struct effect_context *context, const struct action *action,
                struct effect_result *result, struct error *error)
{
    (void)result;
    (void)error;
    soundtrack_set_volume(context->soundtrack, action->amount);
    return true;
}

const struct effect_type volume_effect = {
    .action.name = "volume",
    .action.usage = "N%",
    .action.summary = "Sets the volume of all sound, also for later scenes",
    .action.parse = parse,
    .run = run,
};
