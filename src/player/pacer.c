#include "player/pacer.h"

#include <stdlib.h>

#include "base/monotonic.h"

/* Drawing ahead costs a refresh of latency, so it lasts only this many frames after a slow one. */
#define DRAW_AHEAD_FRAMES 120

/* A cap within 0.2% of every Nth refresh is taken as that: 30 on 59.94 Hz, with no stutter. */
static struct ratio share_of(struct ratio fps, struct ratio period_s)
{
    const int64_t whole = INT64_C(1) << 40;
    if (fps.num == 0)
        return (struct ratio){1, 1};
    int64_t part = mul_div_ceil(mul_div_ceil(whole, fps.num, fps.den), period_s.num, period_s.den);
    int64_t every = max64(mul_div_round(whole, 1, part), 1);
    if (part >= whole || llabs(every * part - whole) < whole / 500)
        return (struct ratio){1, every};
    return (struct ratio){part, whole};
}

void pacer_init(struct pacer *pacer, struct ratio period_s, flicks start)
{
    struct ratio period = ratio_of(FLICKS_PER_SECOND, period_s.den);
    period.num *= period_s.num;
    *pacer = (struct pacer){
        .period_s = period_s,
        .period = period,
        .share = {1, 1},
        .period_ns = mul_div_ceil(NS_PER_SECOND, period_s.num, period_s.den),
        .start = start,
    };
}

void pacer_set_limits(struct pacer *pacer, struct ratio fps, flicks max_lag)
{
    pacer->fps = fps;
    pacer->share = share_of(fps, pacer->period_s);
    pacer->max_lag = mul_div_floor(max_lag, pacer->period.den, pacer->period.num);
}

void pacer_steer(struct pacer *pacer, flicks shift, flicks wall_offset)
{
    pacer->start += shift;
    pacer->is_steered = true;
    pacer->wall_offset = wall_offset;
}

static flicks clock_time_of(const struct pacer *pacer, int64_t refresh)
{
    return add_saturated(
        pacer->start, mul_div_floor(refresh - pacer->origin, pacer->period.num, pacer->period.den));
}

static int64_t first_refresh_from(const struct pacer *pacer, flicks clock_time)
{
    return pacer->origin +
           mul_div_ceil(clock_time - pacer->start, pacer->period.den, pacer->period.num);
}

static int64_t next_wall_slot(const struct pacer *pacer)
{
    flicks interval = mul_div_ceil(FLICKS_PER_SECOND, pacer->fps.den, pacer->fps.num);
    flicks last = clock_time_of(pacer, pacer->last_target);
    return first_refresh_from(pacer,
                              last + interval - floor_mod(last + pacer->wall_offset, interval));
}

/* The first refresh after the newest frame's that the cap gives a frame to. */
static int64_t next_slot(const struct pacer *pacer)
{
    struct ratio share = pacer->share;
    if (pacer->is_steered && share.num < share.den)
        return max64(next_wall_slot(pacer), pacer->last_target + 1);
    int64_t slot = mul_div_floor(pacer->last_target - pacer->origin, share.num, share.den) + 1;
    return pacer->origin + mul_div_ceil(slot, share.den, share.num);
}

int64_t pacer_draw_from(const struct pacer *pacer)
{
    if (pacer->frames_begun == 0)
        return INT64_MIN;
    bool ahead = pacer->frames_shown > 0 && pacer->frames_begun < pacer->draw_ahead_until;
    if (pacer_in_flight(pacer) > (ahead ? 1 : 0) || pacer->planned == NEVER)
        return NEVER;
    return pacer->planned - 2 - pacer->draw_refreshes;
}

struct frame_target pacer_begin_frame(struct pacer *pacer, int64_t refresh_now)
{
    if (pacer->frames_begun == 0) {
        pacer->origin = pacer->planned = pacer->last_target = refresh_now + 1;
        pacer->last_shown = refresh_now;
    }
    int64_t earliest = max64(refresh_now, pacer->last_shown) + 1 + pacer_in_flight(pacer);
    int64_t target = max64(pacer->planned, earliest);
    int64_t lag = min64(target - pacer->planned, pacer->is_steered ? NEVER : pacer->max_lag);
    pacer->origin += target - pacer->planned - lag;
    pacer->gaps[pacer->frames_begun++ % MAX_SURFACES] = pacer->planned - pacer->last_target;
    pacer->last_target = target;
    return (struct frame_target){target, lag, clock_time_of(pacer, target)};
}

void pacer_cancel_frame(struct pacer *pacer)
{
    pacer->frames_begun--;
    /* The wait for a scene then counts as lag, but not the still time before it. */
    if (pacer->is_steered)
        pacer->last_target = pacer->planned - pacer->gaps[pacer->frames_begun % MAX_SURFACES];
}

void pacer_drop_frames(struct pacer *pacer)
{
    /* The new frame has the time of the newest, and its lag counts from the plan for the oldest. */
    pacer->planned = pacer->last_target;
    pacer->last_target -= pacer->gaps[pacer->frames_shown % MAX_SURFACES];
    pacer->frames_begun = pacer->frames_shown;
}

void pacer_end_frame(struct pacer *pacer, int64_t took_ns, flicks steady_until)
{
    pacer->draw_refreshes = took_ns / pacer->period_ns;
    if (took_ns > pacer->period_ns * 3 / 4 && pacer->frames_begun > 1)
        pacer->draw_ahead_until = pacer->frames_begun + DRAW_AHEAD_FRAMES;

    pacer->planned = NEVER;
    if (steady_until != NEVER)
        pacer->planned =
            max64(next_slot(pacer), first_refresh_from(pacer, max64(steady_until, pacer->start)));
}

flicks pacer_clock_time(const struct pacer *pacer, int64_t refresh_now)
{
    if (pacer->frames_begun == 0)
        return pacer->start;
    int64_t latest = pacer->is_steered ? NEVER : pacer->planned - 1;
    return clock_time_of(pacer, clamp64(refresh_now, pacer->last_target, latest));
}

flicks pacer_earliest_frame_time(const struct pacer *pacer)
{
    if (pacer->frames_begun == 0)
        return pacer->start;
    return clock_time_of(pacer, min64(pacer->planned, next_slot(pacer)));
}

void pacer_request_frame(struct pacer *pacer, int64_t refresh_now)
{
    /* A whole refresh to draw in, so that waking late in one is not lag. */
    if (pacer->frames_begun > 0)
        pacer->planned = min64(pacer->planned, max64(next_slot(pacer), refresh_now + 2));
}

struct frame_timing pacer_frame_shown(struct pacer *pacer, int64_t refresh)
{
    struct frame_timing timing = {0};
    if (pacer->frames_shown > 0) {
        timing.refreshes = refresh - pacer->last_shown;
        timing.lag = max64(timing.refreshes - pacer->gaps[pacer->frames_shown % MAX_SURFACES], 0);
    } else {
        /* Setting a mode takes a while, and the scene starts when it is seen. */
        int64_t delay = refresh - pacer->last_target;
        pacer->origin += delay;
        pacer->last_target += delay;
        pacer->planned = pacer->planned == NEVER ? NEVER : pacer->planned + delay;
    }
    pacer->frames_shown++;
    pacer->last_shown = refresh;
    return timing;
}
