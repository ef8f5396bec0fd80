/* The actions that start and stop a timer. */
#include "engine/world.h"
#include "scene/action_parser.h"

static bool parse_timer(struct action_parser *parser, struct action *action)
{
    if (!action_parse_target(parser, action, NAMES_TIMER, "timer"))
        return false;
    action->target = parser->scene->plan.timers[action->target].order;
    return true;
}

static bool run_start(struct world *world, const struct action *action)
{
    world_set_running(world, action->target, true);
    return true;
}

static bool run_stop(struct world *world, const struct action *action)
{
    world_set_running(world, action->target, false);
    return true;
}

const struct action_type start_action = {
    .name = "start",
    .usage = "TIMER",
    .summary = "Starts a timer, counting from now",
    .parse = parse_timer,
    .run = run_start,
};

const struct action_type stop_action = {
    .name = "stop",
    .usage = "TIMER",
    .summary = "Stops a timer",
    .parse = parse_timer,
    .run = run_stop,
};
