#include "display/display.h"

#include "base/monotonic.h"

int64_t display_refresh_at(const struct display *display, int64_t time_ns)
{
    const struct ratio period = display->info.period_s;
    return display->grid.refresh +
           mul_div_floor(time_ns - display->grid.at_ns, period.den, period.num * NS_PER_SECOND);
}

/* Rounds up, so that display_refresh_at() maps the result back to `refresh`. */
int64_t display_time_of(const struct display *display, int64_t refresh)
{
    const struct ratio period = display->info.period_s;
    return add_saturated(display->grid.at_ns, mul_div_ceil(refresh - display->grid.refresh,
                                                           period.num * NS_PER_SECOND, period.den));
}
