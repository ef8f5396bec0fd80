#include "player/sync.h"

#include <stdlib.h>

#include "base/monotonic.h"

/* A slew makes the clock faster or slower by at most one part in this many. */
#define SLEW_DIVISOR 200
#define LARGEST_SLEW (10 * FLICKS_PER_MS)
/* The preview's frames come at uneven times. */
#define LARGEST_STEPPED_SLEW (150 * FLICKS_PER_MS)
/* The scene waits out a step back of up to this, and follows one forward with no pause. */
#define SMALL_STEP FLICKS_PER_SECOND

static flicks period_start(const struct sync *sync, flicks clock_time,
                           const struct wall_clock *wall)
{
    return clock_time - floor_mod(clock_time + wall->setting.offset, sync->period);
}

void sync_fall_behind(struct sync *sync)
{
    sync->is_behind = sync->needs_content = true;
}

void sync_init(struct sync *sync, flicks period, const struct wall_clock *wall,
               const struct time_source *source, struct switcher *switcher)
{
    *sync = (struct sync){.period = period, .largest_slew = NEVER};
    if (!period)
        return;
    if (wall->follows_system)
        sync->largest_slew = source->is_real_time ? LARGEST_SLEW : LARGEST_STEPPED_SLEW;
    sync->steered_ns = monotonic_ns();
    sync->period_end = period_start(sync, 0, wall) + period;
    switcher_set_first_start(switcher, sync->period_end - period);
    sync_fall_behind(sync);
}

void sync_restart(struct sync *sync, flicks clock_time, const struct wall_clock *wall,
                  struct switcher *switcher)
{
    flicks start = period_start(sync, clock_time, wall);
    sync->period_end = start + sync->period;
    if (clock_time - start > SMALL_STEP) {
        sync->joined_at = clock_time;
        sync_fall_behind(sync);
    }
    switcher_restart(switcher, start);
}

/* `late` is how far the clock is behind the system's. Returns how far to move the clock. */
static flicks follow_step(struct sync *sync, flicks late, struct wall_clock *wall,
                          struct output *output, struct switcher *switcher)
{
    flicks now = output_clock_time(output);
    if (llabs(late) <= SMALL_STEP) {
        sync->held_until = late < 0 ? now : sync->held_until;
        return late;
    }
    sync_fall_behind(sync);
    if (late > 0 && late < sync->period_end - now) {
        sync->joined_at = now + late;
        return late;
    }
    wall->setting.offset += late;
    wall->setting.jumps++;
    sync->joined_at = now;
    sync_restart(sync, now, wall, switcher);
    return 0;
}

void sync_steer(struct sync *sync, struct wall_clock *wall, struct output *output,
                struct switcher *switcher)
{
    if (!sync->period)
        return;
    flicks shift = 0;
    if (sync->largest_slew != NEVER) {
        int64_t now_ns = monotonic_ns();
        flicks late = wall_clock_measure_offset(output) - wall->setting.offset;
        flicks slew = mul_div_ceil(now_ns - sync->steered_ns, FLICKS_PER_SECOND,
                                   SLEW_DIVISOR * NS_PER_SECOND);
        bool is_step = llabs(late) > sync->largest_slew;
        shift =
            is_step ? follow_step(sync, late, wall, output, switcher) : clamp64(late, -slew, slew);
        flicks now = mul_div_floor(now_ns, FLICKS_PER_SECOND, NS_PER_SECOND) +
                     output_clock_lead(output) + shift;
        sync->clock_error = (is_step ? 0 : shift - late) + max64(sync->held_until - now, 0);
        sync->steered_ns = now_ns;
    }
    output_steer_clock(output, shift, wall->setting.offset);
    /* The next frame of a still scene was planned by the clock as it was. */
    if (llabs(shift) >= FLICKS_PER_MS)
        output_request_frame(output);
}
