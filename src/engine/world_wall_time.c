/* A world's wall time, and the schedules that follow it. */
#include "engine/schedule.h"
#include "engine/work.h"
#include "engine/world_internal.h"

/* The next schedule from *index on, which starts at 0. NULL if there is none. */
static struct provider *next_schedule(const struct world *world, size_t *index)
{
    while (*index < world->plan->provider_count) {
        struct provider *provider = world_provider(world, (*index)++);
        if (provider->ops == &schedule_ops)
            return provider;
    }
    return NULL;
}

bool world_has_wall_time(const struct world *world)
{
    return world->context.wall.is_known;
}

bool world_set_wall_time(struct world *world, struct wall_setting setting)
{
    struct wall_time *wall = &world->context.wall;
    bool is_first = !wall->is_known, is_jump = is_first || setting.jumps != wall->setting.jumps;
    if (!is_jump && setting.offset == wall->setting.offset)
        return false;
    wall_time_set(wall, world->context.clock.clock_time, setting);
    struct provider *schedule;
    for (size_t i = 0; (schedule = next_schedule(world, &i));) {
        if (is_jump)
            schedule_restart(schedule);
        if (is_first) /* so that the scene's first actions see the value */
            schedule_update(schedule);
        world_schedule_provider(world, schedule);
    }
    world->context.skips_fades = is_first;
    world_handle_changes(world);
    world->context.skips_fades = false;
    return world->plan->uses_wall_time;
}

static void run_due_actions(struct world *world, bool holds)
{
    struct provider *schedule;
    for (size_t i = 0; (schedule = next_schedule(world, &i));) {
        struct action_list actions = schedule_take_actions(schedule, holds);
        for (size_t j = 0; j < actions.count; j++)
            world_run_action(world, &actions.items[j]);
        world_schedule_provider(world, schedule);
        world->work += WORK_PER_EVENT;
    }
}

void world_fire_schedules(struct world *world)
{
    struct provider *schedule;
    world->runs_schedules = true;
    world->context.skips_fades = world->context.clock.clock_time == 0;
    world_begin_actions(world);
    for (size_t i = 0; (schedule = next_schedule(world, &i));)
        schedule_update(schedule);
    run_due_actions(world, false);
    run_due_actions(world, true);
    world_end_actions(world);
    world->runs_schedules = world->context.skips_fades = false;
}
