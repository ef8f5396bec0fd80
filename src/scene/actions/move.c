/* The action that takes a layer to another position. */
#include <string.h>

#include "engine/tween.h"
#include "engine/world.h"
#include "scene/action_parser.h"
#include "scene/scan.h"

/* Cuts the unread text at the end of the word in which `at` lies, and returns the first part. */
static const char *take_through(struct action_parser *parser, const char *at)
{
    char *taken = parser->rest;
    parser->rest += at - taken;
    char *end = parser->rest + strcspn(parser->rest, " \t");
    parser->rest = end + strspn(end, " \t");
    *end = '\0';
    return taken;
}

/* Takes `X, Y`, which may hold blanks. If the text does not start like that, takes all of it. */
static const char *take_position(struct action_parser *parser)
{
    const char *at = strchr(parser->rest, ',');
    struct ratio number;
    if (!at || !scan_word(&at, ",") || !scan_number(&at, &number))
        return take_through(parser, strchr(parser->rest, '\0'));
    scan_word(&at, "px");
    return take_through(parser, at);
}

/* Takes a time, whose unit may follow a blank. */
static const char *take_time(struct action_parser *parser)
{
    static const char *const units[] = {"ms", "s", "min", "h", "d"};
    const char *at = parser->rest;
    struct ratio number;
    bool has_number = scan_number(&at, &number);
    for (size_t i = 0; has_number && i < COUNT_OF(units); i++)
        if (scan_word(&at, units[i]))
            break;
    return take_through(parser, at);
}

static bool parse(struct action_parser *parser, struct action *action)
{
    struct error *error = parser->error;
    if (!action_parse_target(parser, action, NAMES_LAYER, NULL))
        return false;
    if (!*parser->rest)
        return action_fail_usage(parser, "no position");
    return parse_offset(take_position(parser), action->position, error) &&
           (!*parser->rest || parse_time(take_time(parser), &action->amount, error)) &&
           (!*parser->rest || parse_ease(action_take_word(parser), &action->ease, error));
}

static bool run(struct world *world, const struct action *action)
{
    tween_move(world_layer(world, action->target), action->position, action->amount, action->ease);
    return true;
}

const struct action_type move_action = {
    .name = "move",
    .usage = "LAYER X, Y [TIME [EASE]]",
    .summary = "Moves a layer to a position, at once or over a time",
    .parse = parse,
    .run = run,
};
