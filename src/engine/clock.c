#include "engine/clock.h"

void clock_init(struct world_clock *clock, struct ratio scale, struct ratio period_s)
{
    *clock = (struct world_clock){.scale = scale};
    clock_set_period(clock, period_s);
}

void clock_set_period(struct world_clock *clock, struct ratio period_s)
{
    clock->subframe_rate =
        ratio_of(period_s.den, period_s.num * (FLICKS_PER_SECOND / SUBFRAMES_PER_REFRESH));
    clock->subframe_rate_from = clock->now;
}

void clock_set_paused(struct world_clock *clock, bool paused)
{
    if (paused == clock->paused)
        return;
    clock->paused = paused;
    clock->scale_from_clock_time = clock->clock_time;
    clock->scale_from_time = clock->now.time;
}

flicks clock_time_at(const struct world_clock *clock, flicks time)
{
    if (time <= clock->now.time)
        return clock->clock_time;
    if (clock->paused || time == NEVER)
        return NEVER;
    flicks wait = mul_div_ceil(time - clock->scale_from_time, clock->scale.den, clock->scale.num);
    return add_saturated(clock->scale_from_clock_time, wait);
}

static void set_time(struct world_clock *clock, flicks time)
{
    if (time <= clock->now.time)
        return;
    clock->now.time = time;
    clock->now.subframes = clock->subframe_rate_from.subframes +
                           mul_div_round(time - clock->subframe_rate_from.time,
                                         clock->subframe_rate.num, clock->subframe_rate.den);
}

void clock_move_to_clock_time(struct world_clock *clock, flicks clock_time)
{
    if (clock_time < clock->clock_time)
        return;
    clock->clock_time = clock_time;
    if (clock->paused)
        return;
    flicks passed = mul_div_floor(clock_time - clock->scale_from_clock_time, clock->scale.num,
                                  clock->scale.den);
    set_time(clock, min64(add_saturated(clock->scale_from_time, passed), 2 * LONGEST_TIME));
}

void clock_move_to_scene_time(struct world_clock *clock, flicks time)
{
    clock->clock_time = clock_time_at(clock, time);
    set_time(clock, time);
}

flicks clock_duration_of(const struct world_clock *clock, int64_t subframes)
{
    return mul_div_floor(subframes, clock->subframe_rate.den, clock->subframe_rate.num);
}
