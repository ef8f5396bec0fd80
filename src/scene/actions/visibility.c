/* The actions that show and hide a layer. */
#include "engine/world.h"
#include "scene/action_parser.h"

static bool parse_layer(struct action_parser *parser, struct action *action)
{
    return action_parse_target(parser, action, NAMES_LAYER, NULL);
}

static bool set_shown(struct world *world, const struct action *action, bool shown)
{
    struct layer *layer = world_layer(world, action->target);
    layer_show(layer, shown);
    world_schedule_layer(world, layer);
    return true;
}

static bool run_show(struct world *world, const struct action *action)
{
    return set_shown(world, action, true);
}

static bool run_hide(struct world *world, const struct action *action)
{
    return set_shown(world, action, false);
}

static bool run_toggle(struct world *world, const struct action *action)
{
    return set_shown(world, action, !world_layer(world, action->target)->shown);
}

const struct action_type show_action = {
    .name = "show",
    .usage = "NAME",
    .summary = "Shows a layer, with its fade",
    .parse = parse_layer,
    .run = run_show,
};

const struct action_type hide_action = {
    .name = "hide",
    .usage = "NAME",
    .summary = "Hides a layer, with its fade",
    .parse = parse_layer,
    .run = run_hide,
};

const struct action_type toggle_action = {
    .name = "toggle",
    .usage = "NAME",
    .summary = "Shows a hidden layer, or hides a shown one",
    .parse = parse_layer,
    .run = run_toggle,
};
