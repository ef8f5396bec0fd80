/* The action with which a caller taps the scene, to try a touch scene without a screen. */
#include <string.h>

#include "engine/world.h"
#include "scene/action_parser.h"

static bool parse(struct action_parser *parser, struct action *action)
{
    if (parser->source != FROM_CALLER)
        return fail_input(parser->error,
                          "\"tap\" stands for a finger, so give it with `kmsprite ctl` or --do");
    if (!*parser->rest)
        return action_fail_usage(parser, "no position");
    const char *position = parser->rest;
    parser->rest += strlen(position);
    return parse_offset(position, action->position, parser->error);
}

static bool run(struct world *world, const struct action *action)
{
    struct point at = {fixed_round(action->position[0]), fixed_round(action->position[1])};
    world_touch(world, TOUCH_DOWN, at);
    world_touch(world, TOUCH_UP, at);
    return true;
}

const struct action_type tap_action = {
    .name = "tap",
    .usage = "X, Y",
    .summary = "Taps a point of the scene, as a finger would; not in a scene file",
    .parse = parse,
    .run = run,
};
