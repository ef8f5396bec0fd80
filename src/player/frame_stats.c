#include "player/frame_stats.h"

void frame_stats_add_shown(struct frame_stats *stats, struct frame_timing timing,
                           struct ratio period_s)
{
    stats->frames++;
    stats->missed += timing.lag;
    stats->worst_lag = max64(stats->worst_lag, timing.lag);

    struct frame_window *current = &stats->current;
    current->frames += timing.refreshes > 0;
    current->refreshes += timing.refreshes;
    current->worst_lag = max64(current->worst_lag, timing.lag);
    if (current->refreshes >= mul_div_ceil(1, period_s.den, 2 * period_s.num)) {
        stats->recent = *current;
        *current = (struct frame_window){0};
    }
}

int64_t frame_stats_fps_tenths(const struct frame_stats *stats, struct ratio period_s)
{
    struct frame_window window = stats->recent.frames ? stats->recent : stats->current;
    if (window.frames == 0)
        window = (struct frame_window){.frames = 1, .refreshes = 1};
    return mul_div_round(10 * window.frames, period_s.den, window.refreshes * period_s.num);
}

int64_t frame_stats_recent_lag(const struct frame_stats *stats)
{
    return max64(stats->recent.worst_lag, stats->current.worst_lag);
}

void frame_stats_add_drawn(struct frame_stats *stats, int64_t took_ns)
{
    int shift = max64(63 - __builtin_clzll(took_ns | 1) - 5, 0);
    stats->draws_by_time[min64(32 * shift + (took_ns >> shift), DRAW_TIME_BUCKETS - 1)]++;
    stats->draws++;
    stats->longest_draw_ns = max64(stats->longest_draw_ns, took_ns);
}

int64_t frame_stats_draw_ns(const struct frame_stats *stats, int percent)
{
    int64_t wanted = mul_div_ceil(stats->draws, percent, 100);
    int bucket = 0;
    for (int64_t seen = 0; (seen += stats->draws_by_time[bucket]) < wanted;)
        bucket++;
    int shift = max64(bucket / 32 - 1, 0);
    int64_t middle_ns = ((int64_t)(bucket - 32 * shift) << shift) + (INT64_C(1) << shift) / 2;
    return min64(middle_ns, stats->longest_draw_ns);
}
