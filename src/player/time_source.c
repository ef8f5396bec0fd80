#include "player/time_source.h"

#include "base/monotonic.h"

static int64_t paced_refresh(const struct display *display, const struct pacer *pacer)
{
    (void)pacer;
    return display_refresh_at(display, monotonic_ns());
}

const struct time_source paced_time_source = {
    .current_refresh = paced_refresh,
    .set_limits = pacer_set_limits,
    .end_frame = pacer_end_frame,
    .loads_block = false,
    .is_real_time = true,
    .event_budget_ns = 20 * NS_PER_MS,
};

static int64_t stepped_refresh(const struct display *display, const struct pacer *pacer)
{
    (void)display;
    return pacer->last_shown;
}

static void ignore_limits(struct pacer *pacer, struct ratio fps, flicks max_lag)
{
    (void)pacer;
    (void)fps;
    (void)max_lag;
}

static void plan_next_refresh(struct pacer *pacer, int64_t draw_ns, flicks steady_until)
{
    (void)draw_ns;
    (void)steady_until;
    pacer_end_frame(pacer, 0, 0);
}

const struct time_source stepped_time_source = {
    .current_refresh = stepped_refresh,
    .set_limits = ignore_limits,
    .end_frame = plan_next_refresh,
    .loads_block = true,
    .event_budget_ns = NEVER,
};
