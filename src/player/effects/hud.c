/* The effect that chooses the HUD. */
#include "player/effects.h"
#include "scene/action_parser.h"

#define NEXT_MODE (-1)

static bool parse(struct action_parser *parser, struct action *action)
{
    int mode = NEXT_MODE;
    if (*parser->rest && !parse_hud(action_take_word(parser), &mode, parser->error))
        return false;
    action->amount = mode;
    return true;
}

static bool run(const struct effect_context *context, const struct action *action,
                struct effect_result *result, struct error *error)
{
    (void)result;
    (void)error;
    enum hud_mode next = (output_hud_mode(context->output) + 1) % HUD_MODE_COUNT;
    output_set_hud_mode(context->output, action->amount == NEXT_MODE ? next : action->amount);
    return true;
}

const struct effect_type hud_effect = {
    .action.name = "hud",
    .action.usage = "[lag|time|off]",
    .action.summary = "Chooses the HUD; with no mode, the next one",
    .action.parse = parse,
    .run = run,
};
