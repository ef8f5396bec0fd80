/* The effect that ends the program. */
#include "player/effects.h"

static bool run(const struct effect_context *context, const struct action *action,
                struct effect_result *result, struct error *error)
{
    (void)action;
    (void)error;
    /* Otherwise a player that is started again would end again, until the next period. */
    result->quit = !context->past;
    return true;
}

const struct effect_type quit_effect = {
    .action.name = "quit",
    .action.usage = "",
    .action.summary = "Ends the program",
    .run = run,
};
