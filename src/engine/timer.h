/* When a timer fires next. */
#pragma once

#include "engine/plan.h"

/* Idle timers go by the clock's reading, and the others by scene time. */
struct timer {
    const struct timer_plan *plan;
    bool running;
    flicks started;
    int64_t firings; /* since then */
    flicks not_before;
};

void timer_start(struct timer *timer, flicks now);
void timer_fired(struct timer *timer, flicks now);

/* NEVER if it is stopped or spent. */
flicks timer_due(const struct timer *timer);
