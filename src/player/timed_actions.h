/* Runs the actions that wait for a time: those of the script and those of the agenda. */
#pragma once

#include "player/action_runner.h"
#include "player/agenda.h"

/* The owner sets all of it. The pointers, and the entries of the script, are borrowed. */
struct timed_actions {
    struct action_runner *runner;
    const struct wall_clock *wall_clock;
    struct agenda *agenda;
    struct script script;
};

/* The clock time of the next action, or NEVER. The agenda waits for a scene that is loading. */
flicks timed_actions_next_time(const struct timed_actions *timed);

/* Call it when the scene has reached that time. Only an action of the script can make it fail. */
bool timed_actions_run_next(struct timed_actions *timed, struct error *error);
