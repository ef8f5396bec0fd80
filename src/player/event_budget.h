/* The real time for which events may run before the player does something else. */
#pragma once

#include "player/stop.h"
#include "player/time_source.h"

struct event_budget {
    struct stop *stop; /* borrowed */
    int64_t stop_check_ns, deadline_ns;
};

struct event_budget event_budget_start(const struct time_source *source, struct stop *stop);

/* Also halts the player if there is a stop signal. */
bool event_budget_is_spent(struct event_budget *budget);
