/* The effect that ends the program. */
#include "player/effects.h"

static bool run(const struct effect_context *context, const struct action *action,
                struct effect_result *result, struct error *error)
{
    (void)context;
    (void)action;
    (void)error;
    result->quit = true;
    return true;
}

const struct effect_type quit_effect = {
    .action.name = "quit",
    .action.usage = "",
    .action.summary = "Ends the program",
    .run = run,
};
