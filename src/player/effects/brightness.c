/* The effect that sets the brightness of the screens. */
#include "player/effects.h"
#include "scene/action_parser.h"

static bool parse(struct action_parser *parser, struct action *action)
{
    fixed brightness;
    if (!*parser->rest)
        return action_fail_usage(parser, "no percentage");
    /* All that remains, since there may be a space before the percent sign. */
    if (!parse_brightness(action_take_file_name(parser), &brightness, parser->error))
        return false;
    action->amount = brightness;
    return true;
}

static bool run(const struct effect_context *context, const struct action *action,
                struct effect_result *result, struct error *error)
{
    (void)result;
    (void)error;
    if (context->past) {
        context->past->has_brightness = true;
        context->past->brightness = action->amount;
        return true;
    }
    brightness_set(context->brightness, action->amount);
    return true;
}

const struct effect_type brightness_effect = {
    .action.name = "brightness",
    .action.usage = "N%",
    .action.summary = "Sets the backlight or dims the picture, also for later scenes",
    .action.parse = parse,
    .run = run,
};
