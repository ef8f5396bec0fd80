#include "display/refresh_clock.h"

#include "base/monotonic.h"

/* One flip can race with the counter. This many stalls in a row mean that there is no counter. */
#define MAX_STALLS 3

static int64_t period_ns(const struct refresh_clock *clock)
{
    const struct ratio period = clock->display->info.period_s;
    return mul_div_round(period.num, NS_PER_SECOND, period.den);
}

/* A vblank is stamped with the time of the first line after it, which may be in the near future. */
static bool has_time(const struct refresh_clock *clock, struct vblank vblank, int64_t now_ns)
{
    return vblank.at_ns > 0 && vblank.at_ns <= now_ns + period_ns(clock);
}

static int64_t refresh_of(const struct refresh_clock *clock, struct vblank vblank)
{
    int64_t nearest = display_refresh_at(clock->display, vblank.at_ns + period_ns(clock) / 2);
    if (!clock->has_offset)
        return max64(nearest, clock->last_shown + 1);
    return nearest + (int32_t)(vblank.sequence - clock->sequence_offset - (uint32_t)nearest);
}

static void set_offset(struct refresh_clock *clock, int64_t refresh, uint32_t sequence)
{
    clock->sequence_offset = sequence - (uint32_t)refresh;
    clock->has_offset = true;
}

void refresh_clock_init(struct refresh_clock *clock, struct display *display, int64_t now_ns)
{
    *clock = (struct refresh_clock){.display = display, .last_shown = -1};
    display->grid = (struct refresh_grid){0, now_ns};
}

void refresh_clock_restart(struct refresh_clock *clock, int64_t refresh,
                           const struct vblank *vblank, int64_t now_ns)
{
    *clock = (struct refresh_clock){.display = clock->display, .last_shown = refresh};
    clock->display->grid = (struct refresh_grid){refresh, now_ns};
    if (!vblank)
        return;
    set_offset(clock, refresh, vblank->sequence);
    if (has_time(clock, *vblank, now_ns) && vblank->at_ns > now_ns - period_ns(clock))
        clock->display->grid.at_ns = vblank->at_ns;
}

void refresh_clock_resync(struct refresh_clock *clock, struct vblank vblank, int64_t now_ns)
{
    if (!clock->has_offset || !has_time(clock, vblank, now_ns))
        return;
    int64_t refresh = refresh_of(clock, vblank);
    if (refresh > clock->display->grid.refresh)
        clock->display->grid = (struct refresh_grid){refresh, vblank.at_ns};
}

static void count_by_time(struct refresh_clock *clock, int64_t at_ns)
{
    clock->last_shown = max64(display_refresh_at(clock->display, at_ns), clock->last_shown + 1);
}

static void count_by_sequence(struct refresh_clock *clock, struct vblank flip)
{
    int64_t refresh = refresh_of(clock, flip);
    if (refresh > clock->last_shown) {
        clock->stalls = 0;
        clock->last_shown = refresh;
        clock->display->grid = (struct refresh_grid){refresh, flip.at_ns};
    } else {
        count_by_time(clock, flip.at_ns);
        if (++clock->stalls == MAX_STALLS)
            clock->display->info.pacing = PACING_TIMER;
    }
    set_offset(clock, clock->last_shown, flip.sequence);
}

void refresh_clock_count_flip(struct refresh_clock *clock, const struct vblank *flip,
                              int64_t now_ns)
{
    if (!flip)
        clock->display->info.pacing = PACING_TIMER;
    int64_t at_ns = flip && has_time(clock, *flip, now_ns) ? flip->at_ns : now_ns;
    if (flip && clock->display->info.pacing == PACING_VBLANK)
        count_by_sequence(clock, (struct vblank){flip->sequence, at_ns});
    else
        count_by_time(clock, at_ns);
}

int64_t refresh_clock_submit_ns(const struct refresh_clock *clock, int64_t refresh)
{
    const struct display *display = clock->display;
    refresh = max64(refresh, clock->last_shown + 1);
    if (display->info.pacing == PACING_TIMER)
        return display_time_of(display, refresh);
    if (display->grid.refresh >= refresh - 1)
        return 0;
    /* The start of the previous refresh is only predicted, so add a margin of 1/8 period. */
    return add_saturated(display_time_of(display, refresh - 1), period_ns(clock) / 8);
}
