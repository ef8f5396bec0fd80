/* The effects that tell a caller what the player is doing. */
#include "player/effects.h"
#include "player/report.h"
#include "scene/action_parser.h"

static bool run_status(const struct effect_context *context, const struct action *action,
                       struct effect_result *result, struct error *error)
{
    (void)action;
    result->reply =
        report_create(context->output, switcher_playback(context->switcher), context->sync);
    return result->reply || fail_memory(error);
}

static bool run_screenshot(const struct effect_context *context, const struct action *action,
                           struct effect_result *result, struct error *error)
{
    (void)context;
    (void)action;
    (void)error;
    result->wants_screenshot = true;
    return true;
}

static bool run_watch(const struct effect_context *context, const struct action *action,
                      struct effect_result *result, struct error *error)
{
    (void)action;
    result->wants_events = context->origin == ORIGIN_CLIENT;
    return result->wants_events ||
           fail_input(error, "\"watch\" is for `kmsprite ctl`; render has --events FILE");
}

const struct effect_type watch_effect = {
    .action.name = "watch",
    .action.usage = "",
    .action.summary = "Prints each event as a line of JSON",
    .action.flags = ACTION_REPLIES | ACTION_LOCAL_ONLY,
    .run = run_watch,
};

const struct effect_type status_effect = {
    .action.name = "status",
    .action.usage = "",
    .action.summary = "Prints the report",
    .action.flags = ACTION_REPLIES,
    .run = run_status,
};

const struct effect_type screenshot_effect = {
    .action.name = "screenshot",
    .action.usage = "FILE",
    .action.summary = "Saves what is on screen",
    .action.flags = ACTION_REPLIES | ACTION_LOCAL_ONLY,
    .action.parse = action_parse_path,
    .run = run_screenshot,
};
