/* A provider whose value is 1 while its timetable holds, and else 0. */
#pragma once

#include "engine/provider.h"
#include "engine/timetable.h"

struct schedule_plan {
    struct timetable timetable;
    struct action_list on_start, on_end;
};

/* It has no `fire`: world_wall_time.c handles the events of all schedules together. */
extern const struct provider_ops schedule_ops;

/* The functions below take only providers with those ops. */

/* Brings the value to the present wall time. */
void schedule_update(struct provider *provider);

/* Makes the actions of the present state due, even if that state is not new. */
void schedule_restart(struct provider *provider);

/* The actions that are due, if the schedule is in this state. They are given once. */
struct action_list schedule_take_actions(struct provider *provider, bool holds);
