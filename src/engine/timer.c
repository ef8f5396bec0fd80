#include "engine/timer.h"

void timer_start(struct timer *timer, flicks now)
{
    timer->running = true;
    timer->started = now;
    timer->firings = 0;
}

void timer_fired(struct timer *timer, flicks now)
{
    timer->firings++;
    timer->awaits_wake = true;
    timer->not_before = now + SHORTEST_INTERVAL;
}

flicks timer_due(const struct timer *timer)
{
    if (!timer->running || (timer->firings > 0 && timer->plan->kind != TIMER_EVERY))
        return NEVER;
    struct ratio interval = timer->plan->interval;
    flicks wait = mul_div_floor(timer->firings + 1, interval.num, interval.den);
    return max64(add_saturated(timer->started, wait), timer->not_before);
}
