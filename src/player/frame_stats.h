/* Frame rate, lag and drawing times, for the HUD and the report. It allocates nothing. */
#pragma once

#include "player/pacer.h"

/* Durations to within 1/64: 32 buckets for each power of two, up to 18 minutes. */
#define DRAW_TIME_BUCKETS (36 * 32)

/* Frames over about half a second. */
struct frame_window {
    int64_t frames, refreshes, worst_lag;
};

/* All zeros is the state before the first frame. */
struct frame_stats {
    int64_t frames, missed, worst_lag;
    int64_t video_dropped;
    struct frame_window recent, current;

    int64_t draws, longest_draw_ns;
    int64_t draws_by_time[DRAW_TIME_BUCKETS];
};

void frame_stats_add_shown(struct frame_stats *stats, struct frame_timing timing,
                           struct ratio period_s);
void frame_stats_add_drawn(struct frame_stats *stats, int64_t took_ns);

/* A percentile of the drawing times. */
int64_t frame_stats_draw_ns(const struct frame_stats *stats, int percent);

/* Frames a second over the last half second, in tenths. */
int64_t frame_stats_fps_tenths(const struct frame_stats *stats, struct ratio period_s);

/* The worst lag of the last half second or more, which is long enough to read it. */
int64_t frame_stats_recent_lag(const struct frame_stats *stats);
