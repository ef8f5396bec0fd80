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

static struct playback *playback_of(const struct sync *sync)
{
    return switcher_playback(sync->switcher);
}

static flicks period_start(const struct sync *sync, flicks clock_time)
{
    return clock_time - floor_mod(clock_time + sync->wall->setting.offset, sync->period);
}

/* Shows no more frames until the scene has caught up, and has its content. */
static void fall_behind(struct sync *sync)
{
    sync->is_behind = sync->needs_content = true;
}

void sync_init(struct sync *sync, flicks period, const struct time_source *source,
               struct wall_clock *wall, struct output *output, struct switcher *switcher)
{
    *sync = (struct sync){period, source, wall, output, switcher, .largest_slew = NEVER};
    if (!period)
        return;
    if (wall->follows_system)
        sync->largest_slew = source->is_real_time ? LARGEST_SLEW : LARGEST_STEPPED_SLEW;
    sync->steered_ns = monotonic_ns();
    sync->period_end = period_start(sync, 0) + period;
    switcher_set_first_start(switcher, sync->period_end - period);
    fall_behind(sync);
}

/* Has the first scene start afresh, at the start of the period that holds this clock time. */
static void restart(struct sync *sync, flicks clock_time)
{
    flicks start = period_start(sync, clock_time);
    sync->period_end = start + sync->period;
    if (clock_time - start > SMALL_STEP) {
        sync->joined_at = clock_time;
        fall_behind(sync);
    }
    switcher_restart(sync->switcher, start);
}

/* The clock */

/* `late` is how far the clock is behind the system's. Returns how far to move the clock. */
static flicks follow_step(struct sync *sync, flicks late)
{
    flicks now = output_clock_time(sync->output);
    if (llabs(late) <= SMALL_STEP) {
        sync->held_until = late < 0 ? now : sync->held_until;
        return late;
    }
    fall_behind(sync);
    if (late > 0 && late < sync->period_end - now) {
        sync->joined_at = now + late;
        return late;
    }
    sync->wall->setting.offset += late;
    sync->wall->setting.jumps++;
    sync->joined_at = now;
    restart(sync, now);
    return 0;
}

void sync_steer(struct sync *sync)
{
    if (!sync->period)
        return;
    const struct wall_clock *wall = sync->wall;
    struct output *output = sync->output;
    flicks shift = 0;
    if (sync->largest_slew != NEVER) {
        int64_t now_ns = monotonic_ns();
        flicks late = wall_clock_measure_offset(output) - wall->setting.offset;
        flicks slew = mul_div_ceil(now_ns - sync->steered_ns, FLICKS_PER_SECOND,
                                   SLEW_DIVISOR * NS_PER_SECOND);
        bool is_step = llabs(late) > sync->largest_slew;
        shift = is_step ? follow_step(sync, late) : clamp64(late, -slew, slew);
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

/* The scene */

/* In real time, the periods that a stall has passed over are left out. */
void sync_start_next_period(struct sync *sync, flicks clock_time)
{
    restart(sync, sync->source->is_real_time ? clock_time : sync->period_end);
}

/* A scene may start well before the time that the one before it had reached. */
void sync_note_new_scene(struct sync *sync, flicks reached)
{
    if (!sync->period || playback_start_time(playback_of(sync)) >= reached)
        return;
    sync->joined_at = max64(sync->joined_at, reached);
    fall_behind(sync);
}

/* After a jump or a load, frames go on once the scene has caught up. */
void sync_note_progress(struct sync *sync, flicks clock_time, bool has_arrived, bool is_frame)
{
    if (!sync->period)
        return;
    sync->scene_lag = max64(clock_time - playback_clock_time(playback_of(sync)), 0);
    if (sync_waits_for_scene(sync))
        fall_behind(sync);
    if (!has_arrived || !sync->is_behind)
        return;
    const struct playback_stack *stack = switcher_stack(sync->switcher);
    bool waits =
        sync->needs_content && !sync->source->loads_block && output_is_enabled(sync->output);
    for (int i = 0; waits && i < stack->count; i++)
        playback_wait_for_content(stack->items[i]);
    sync->needs_content = false;
    sync->is_behind = waits || !is_frame; /* the wait has made this frame's time old */
    output_request_frame(sync->output);
}

/* State */

bool sync_is_on(const struct sync *sync)
{
    return sync->period != 0;
}

flicks sync_period_end(const struct sync *sync)
{
    return sync->period ? sync->period_end : NEVER;
}

flicks sync_joined_at(const struct sync *sync)
{
    return sync->joined_at;
}

bool sync_is_in_past(const struct sync *sync)
{
    return sync->period && playback_clock_time(playback_of(sync)) < sync->joined_at;
}

bool sync_waits_for_scene(const struct sync *sync)
{
    return sync->period && switcher_has_request(sync->switcher);
}

bool sync_waits_for_worker(const struct sync *sync)
{
    return sync_waits_for_scene(sync) || (sync->period && playback_awaits_slide(playback_of(sync)));
}

bool sync_is_behind(const struct sync *sync)
{
    return sync->is_behind;
}

bool sync_needs_content(const struct sync *sync)
{
    return sync->needs_content;
}

flicks sync_offset(const struct sync *sync)
{
    return sync->clock_error - sync->scene_lag;
}
