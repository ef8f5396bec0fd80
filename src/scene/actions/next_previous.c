/* The actions that step through a slideshow's slides or a table's pages. */
#include <string.h>

#include "engine/world.h"
#include "scene/action_parser.h"

static bool parse(struct action_parser *parser, struct action *action)
{
    const struct name *name = action_take_name(parser, NAMES_LAYER, NULL);
    if (!name)
        return false;
    action->target = name->index;
    return parser->source == FROM_SAMPLES || strcmp(name->kind, "slideshow") == 0 ||
           strcmp(name->kind, "table") == 0 ||
           fail_input(parser->error, "\"%.60s\" is a [%s]; name a [slideshow] or a [table] here",
                      name->text, name->kind);
}

static bool step(struct world *world, const struct action *action, int direction)
{
    struct layer *layer = world_layer(world, action->target);
    layer->ops->step(layer, direction);
    world_schedule_layer(world, layer);
    return true;
}

static bool run_next(struct world *world, const struct action *action)
{
    return step(world, action, 1);
}

static bool run_previous(struct world *world, const struct action *action)
{
    return step(world, action, -1);
}

const struct action_type next_action = {
    .name = "next",
    .usage = "NAME",
    .summary = "Goes to a slideshow's next slide, or a table's next page",
    .parse = parse,
    .run = run_next,
};

const struct action_type previous_action = {
    .name = "previous",
    .usage = "NAME",
    .summary = "Goes to a slideshow's previous slide, or a table's previous page",
    .parse = parse,
    .run = run_previous,
};
