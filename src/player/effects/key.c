/* The effect with which a caller presses a key, to try a keypad scene without a keypad. */
#include <string.h>
#include <strings.h>

#include "player/dispatch.h"
#include "player/effects.h"
#include "scene/action_parser.h"

#define SHIFT_PREFIX "shift+"
#define WITH_SHIFT (1 << 16) /* in the action's amount, above the key's code */

static bool parse(struct action_parser *parser, struct action *action)
{
    if (parser->source != FROM_CALLER)
        return fail_input(parser->error,
                          "\"key\" stands for a keyboard, so give it with `kmsprite ctl` or --do");
    const char *name = action_take_word(parser);
    bool shift = strncasecmp(name, SHIFT_PREFIX, strlen(SHIFT_PREFIX)) == 0;
    name += shift ? strlen(SHIFT_PREFIX) : 0;
    if (!*name)
        return action_fail_usage(parser, "no key");
    int code;
    if (!input_find_key(name, &code, parser->error))
        return false;
    action->amount = code | (shift ? WITH_SHIFT : 0);
    return true;
}

static bool run(const struct effect_context *context, const struct action *action,
                struct effect_result *result, struct error *error)
{
    (void)result;
    struct playback *playback = switcher_playback(context->switcher);
    struct key_press press = {.code = action->amount & ~WITH_SHIFT,
                              .shift = action->amount & WITH_SHIFT};
    output_request_frame(context->output);
    world_note_input(playback_world(playback));
    return dispatch_key(playback, context->keymap, NULL, press) || fail_memory(error);
}

const struct effect_type key_effect = {
    .action.name = "key",
    .action.usage = "[shift+]KEY",
    .action.summary = "Presses a key, named as in [keys]; not in a scene file",
    .action.parse = parse,
    .run = run,
};
