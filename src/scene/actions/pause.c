/* The actions that stop and restart scene time. */
#include "engine/world.h"

static bool run_pause(struct world *world, const struct action *action)
{
    (void)action;
    world_set_paused(world, true);
    return true;
}

static bool run_resume(struct world *world, const struct action *action)
{
    (void)action;
    world_set_paused(world, false);
    return true;
}

const struct action_type pause_action = {
    .name = "pause",
    .usage = "",
    .summary = "Stops the scene's time",
    .run = run_pause,
};

const struct action_type resume_action = {
    .name = "resume",
    .usage = "",
    .summary = "Lets the scene's time go on",
    .run = run_resume,
};
