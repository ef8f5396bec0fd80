/* What each action does to a world. */
#include <stdlib.h>

#include "engine/emitter.h"
#include "engine/group.h"
#include "engine/text_layer.h"
#include "engine/world_internal.h"

static int64_t wanted_count(const struct action *action, int64_t count)
{
    switch (action->kind) {
    case ACTION_ADD:
        return count + action->amount;
    case ACTION_REMOVE:
        return count - action->amount;
    case ACTION_DOUBLE:
        return max64(2 * count, 1);
    case ACTION_HALVE:
        return count / 2;
    default:
        return action->amount;
    }
}

static bool recount(struct world *world, const struct action *action)
{
    struct layer *layer = layer_at(world, action->target);
    int64_t before = group_count(layer);
    bool done = group_set_count(layer, wanted_count(action, before));
    world->work += llabs(group_count(layer) - before);
    world_schedule_layer(world, layer);
    return done;
}

static void reveal(struct world *world, const struct action *action)
{
    struct layer *layer = layer_at(world, action->target);
    layer_show(layer, action->kind == ACTION_TOGGLE ? !layer->shown : action->kind == ACTION_SHOW);
    world_schedule_layer(world, layer);
}

bool world_act(struct world *world, const struct action *action)
{
    world->steady_until = -1;
    world->work++;
    if (world->collider.group_count > 0)
        world_schedule_collider(world); /* which rests while nothing moves */
    switch (action->kind) {
    case ACTION_ADD:
    case ACTION_REMOVE:
    case ACTION_COUNT:
    case ACTION_DOUBLE:
    case ACTION_HALVE:
        return recount(world, action);
    case ACTION_SHOW:
    case ACTION_HIDE:
    case ACTION_TOGGLE:
        reveal(world, action);
        break;
    case ACTION_TEXT:
        text_layer_set(layer_at(world, action->target), action->rendered);
        break;
    case ACTION_BURST:
        return emitter_burst(layer_at(world, action->target), action->amount,
                             world->context.has_spot ? &world->context.spot : NULL);
    case ACTION_START:
    case ACTION_STOP:
        world_run_timer(world, timer_at(world, action->target), action->kind == ACTION_START);
        break;
    case ACTION_PAUSE:
    case ACTION_RESUME:
        clock_set_paused(&world->context.clock, action->kind == ACTION_PAUSE);
        break;
    case ACTION_PAUSE_OR_RESUME:
        clock_set_paused(&world->context.clock, !world->context.clock.paused);
        break;
    default:
        if (world->host.perform && !world->host.perform(world->host.context, action))
            world->work = WORK_LIMIT;
    }
    return true;
}
