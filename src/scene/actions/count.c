/* The actions that change how many sprites a group has. */
#include <ctype.h>
#include <stdlib.h>

#include "engine/group.h"
#include "engine/world.h"
#include "scene/action_parser.h"

/* A group that is left out is the scene's first. */
static bool parse_group(struct action_parser *parser, struct action *action)
{
    unsigned char first = *parser->rest;
    if (isalpha(first) || first >= 0x80 || first == '"')
        return action_parse_target(parser, action, NAMES_LAYER, "sprite");
    action->target = parser->scene->first_group;
    return parser->scene->first_group >= 0 ||
           fail_input(parser->error, "\"%s\" needs a group; add a [sprite NAME] section",
                      parser->type->name);
}

static bool parse_group_and_count(struct action_parser *parser, struct action *action)
{
    return parse_group(parser, action) && action_parse_count(parser, action);
}

static bool parse_group_and_optional_count(struct action_parser *parser, struct action *action)
{
    action->amount = 1;
    return parse_group(parser, action) && (!*parser->rest || action_parse_count(parser, action));
}

static int64_t count_of(const struct world *world, const struct action *action)
{
    return group_count(world_layer(world, action->target));
}

static bool set_count(struct world *world, const struct action *action, int64_t wanted)
{
    struct layer *group = world_layer(world, action->target);
    int64_t before = group_count(group);
    bool done = group_set_count(group, wanted);
    world_add_work(world, llabs(group_count(group) - before));
    world_schedule_layer(world, group);
    return done;
}

static bool run_add(struct world *world, const struct action *action)
{
    return set_count(world, action, count_of(world, action) + action->amount);
}

static bool run_remove(struct world *world, const struct action *action)
{
    return set_count(world, action, count_of(world, action) - action->amount);
}

static bool run_count(struct world *world, const struct action *action)
{
    return set_count(world, action, action->amount);
}

static bool run_double(struct world *world, const struct action *action)
{
    return set_count(world, action, max64(2 * count_of(world, action), 1));
}

static bool run_halve(struct world *world, const struct action *action)
{
    return set_count(world, action, count_of(world, action) / 2);
}

const struct action_type add_action = {
    .name = "add",
    .usage = "[GROUP] [N]",
    .summary = "Adds N sprites, or one",
    .flags = ACTION_REPEATS,
    .parse = parse_group_and_optional_count,
    .run = run_add,
};

const struct action_type remove_action = {
    .name = "remove",
    .usage = "[GROUP] [N]",
    .summary = "Removes the newest N sprites, or one",
    .flags = ACTION_REPEATS,
    .parse = parse_group_and_optional_count,
    .run = run_remove,
};

const struct action_type count_action = {
    .name = "count",
    .usage = "[GROUP] N",
    .summary = "Sets the number of sprites",
    .parse = parse_group_and_count,
    .run = run_count,
};

const struct action_type double_action = {
    .name = "double",
    .usage = "[GROUP]",
    .summary = "Doubles the number of sprites",
    .parse = parse_group,
    .run = run_double,
};

const struct action_type halve_action = {
    .name = "halve",
    .usage = "[GROUP]",
    .summary = "Halves the number of sprites",
    .parse = parse_group,
    .run = run_halve,
};
