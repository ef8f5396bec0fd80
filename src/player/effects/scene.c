/* The effects that load a scene. */
#include "player/effects.h"
#include "scene/action_parser.h"

/* A reload has no path. */
static bool run(const struct effect_context *context, const struct action *action,
                struct effect_result *result, struct error *error)
{
    result->request_id = switcher_request(context->switcher, action->path, context->origin);
    return result->request_id || fail_memory(error);
}

const struct effect_type scene_effect = {
    .action.name = "scene",
    .action.usage = "FILE",
    .action.summary = "Starts another scene",
    .action.flags = ACTION_CHANGES_SCENE | ACTION_TAKES_TEXT,
    .action.parse = action_parse_path,
    .run = run,
};

const struct effect_type reload_effect = {
    .action.name = "reload",
    .action.usage = "",
    .action.summary = "Starts the scene again from its file",
    .run = run,
};
