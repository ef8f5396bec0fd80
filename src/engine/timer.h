/* Works out when a timer fires next. */
#pragma once

#include "engine/plan.h"

/* The times are clock times for an idle timer, and scene times for the others. */
struct timer {
    const struct timer_plan *plan;
    bool running;
    flicks started;
    int64_t firings; /* since it was started */
    flicks not_before;
    bool awaits_wake; /* it has fired since the last input */
};

void timer_start(struct timer *timer, flicks now);
void timer_fired(struct timer *timer, flicks now);

/* NEVER if it is stopped, or fires only once and has done so. */
flicks timer_due(const struct timer *timer);
