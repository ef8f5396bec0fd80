#include "player/event_budget.h"

#include "base/monotonic.h"

/* While events are being run, check for a stop signal this often. */
#define STOP_CHECK_INTERVAL_NS (10 * NS_PER_MS)

struct event_budget event_budget_start(const struct time_source *source, struct stop *stop)
{
    int64_t now_ns = monotonic_ns();
    return (struct event_budget){stop, now_ns + STOP_CHECK_INTERVAL_NS,
                                 add_saturated(now_ns, source->event_budget_ns)};
}

bool event_budget_is_spent(struct event_budget *budget)
{
    int64_t now_ns = monotonic_ns();
    if (now_ns >= budget->stop_check_ns && !stop_halt_if_signalled(budget->stop))
        budget->stop_check_ns = now_ns + STOP_CHECK_INTERVAL_NS;
    return now_ns >= budget->deadline_ns;
}
