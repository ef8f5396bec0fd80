/* How the frames have been going, for the HUD and the report. Its memory is fixed. */
#pragma once

#include "player/pacer.h"

/* Durations to within 1/64: 32 buckets for each power of two, up to 18 minutes. */
#define METER_BUCKETS (36 * 32)

/* Frames over about half a second. */
struct stretch {
    int64_t frames, refreshes, worst_lag;
};

/* All zeros is a new meter. */
struct meter {
    int64_t frames, missed, worst_lag;
    struct stretch recent, current;

    int64_t draws, longest_draw_ns;
    int64_t draws_by_time[METER_BUCKETS];
};

void meter_shown(struct meter *meter, struct arrival arrival, struct ratio period_s);
void meter_drawn(struct meter *meter, int64_t took_ns);

/* The time within which this many in a hundred frames were drawn. */
int64_t meter_draw_ns(const struct meter *meter, int percent);

/* Frames a second of late, in tenths. */
int64_t meter_fps_tenths(const struct meter *meter, struct ratio period_s);

/* The worst lag of late, so that it stays long enough to be read. */
int64_t meter_lag(const struct meter *meter);
