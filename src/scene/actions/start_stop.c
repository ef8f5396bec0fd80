/* The actions that start and stop a timer or a tween. */
#include "engine/world.h"
#include "scene/action_parser.h"
#include "scene/sections/tween.h"

static const struct name *parse_source(struct action_parser *parser, struct action *action)
{
    const struct plan *plan = &parser->scene->plan;
    const struct name *name = action_take_name(parser, NAMES_TIMER, NULL);
    if (name)
        action->target = name->space == NAMES_TWEEN ? plan->tweens[name->index].order
                                                    : plan->timers[name->index].order;
    return name;
}

/* `start {name}` may start any tween. */
static void note_all_tweens_started(const struct names *names)
{
    for (size_t i = 0; i < names->sorted.count; i++)
        if (names->sorted.items[i].space == NAMES_TWEEN)
            ((struct tween_data *)names->sorted.items[i].data)->has_start_action = true;
}

static bool parse_start(struct action_parser *parser, struct action *action)
{
    const struct name *name = parse_source(parser, action);
    if (name && name->space == NAMES_TWEEN && parser->source == FROM_SCENE)
        ((struct tween_data *)name->data)->has_start_action = true;
    if (name && parser->source == FROM_SAMPLES)
        note_all_tweens_started(&parser->scene->names);
    return name;
}

static bool parse_stop(struct action_parser *parser, struct action *action)
{
    return parse_source(parser, action);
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
    .usage = "NAME",
    .summary = "Starts a timer or a tween afresh, counting from now",
    .parse = parse_start,
    .run = run_start,
};

const struct action_type stop_action = {
    .name = "stop",
    .usage = "NAME",
    .summary = "Stops a timer, or holds a tween where it is",
    .parse = parse_stop,
    .run = run_stop,
};
