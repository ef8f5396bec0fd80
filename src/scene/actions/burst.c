/* The action that makes an emitter give off particles. */
#include "engine/emitter.h"
#include "engine/world.h"
#include "scene/action_parser.h"

static bool parse(struct action_parser *parser, struct action *action)
{
    return action_parse_target(parser, action, NAMES_LAYER, "emitter") &&
           action_parse_count(parser, action);
}

static bool run(struct world *world, const struct action *action)
{
    struct layer *emitter = world_layer(world, action->target);
    struct point at;
    return emitter_burst(emitter, action->amount,
                         world_event_position(world, emitter, &at) ? &at : NULL);
}

const struct action_type burst_action = {
    .name = "burst",
    .usage = "EMITTER N",
    .summary = "Emits N particles at once",
    .parse = parse,
    .run = run,
};
