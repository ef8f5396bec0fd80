#include "player/meter.h"

void meter_shown(struct meter *meter, struct arrival arrival, struct ratio period_s)
{
    meter->frames++;
    meter->missed += arrival.lag;
    meter->worst_lag = max64(meter->worst_lag, arrival.lag);

    struct stretch *current = &meter->current;
    current->frames += arrival.refreshes > 0;
    current->refreshes += arrival.refreshes;
    current->worst_lag = max64(current->worst_lag, arrival.lag);
    if (current->refreshes >= mul_div_ceil(1, period_s.den, 2 * period_s.num)) {
        meter->recent = *current;
        *current = (struct stretch){0};
    }
}

int64_t meter_fps_tenths(const struct meter *meter, struct ratio period_s)
{
    struct stretch stretch = meter->recent.frames ? meter->recent : meter->current;
    if (stretch.frames == 0)
        stretch = (struct stretch){.frames = 1, .refreshes = 1};
    return mul_div_round(10 * stretch.frames, period_s.den, stretch.refreshes * period_s.num);
}

int64_t meter_lag(const struct meter *meter)
{
    return max64(meter->recent.worst_lag, meter->current.worst_lag);
}

void meter_drawn(struct meter *meter, int64_t took_ns)
{
    int shift = max64(63 - __builtin_clzll(took_ns | 1) - 5, 0);
    meter->draws_by_time[min64(32 * shift + (took_ns >> shift), METER_BUCKETS - 1)]++;
    meter->draws++;
    meter->longest_draw_ns = max64(meter->longest_draw_ns, took_ns);
}

int64_t meter_draw_ns(const struct meter *meter, int percent)
{
    int64_t wanted = mul_div_ceil(meter->draws, percent, 100);
    int bucket = 0;
    for (int64_t seen = 0; (seen += meter->draws_by_time[bucket]) < wanted;)
        bucket++;
    int shift = max64(bucket / 32 - 1, 0);
    int64_t middle_ns = ((int64_t)(bucket - 32 * shift) << shift) + (INT64_C(1) << shift) / 2;
    return min64(middle_ns, meter->longest_draw_ns);
}
