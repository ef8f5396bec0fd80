#include "player/wall_clock.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/monotonic.h"
#include "base/realtime.h"

/* A smaller step of the system's clock, such as a leap second, is corrected as drift is. */
#define SMALLEST_JUMP_NS (2 * NS_PER_SECOND)
#define MAX_READINGS 3

static flicks flicks_of(int64_t ns)
{
    return mul_div_floor(ns, FLICKS_PER_SECOND, NS_PER_SECOND);
}

/* A reading is repeated if the thread was interrupted between the two clocks. */
static int64_t read_lead_ns(void)
{
    for (int readings = 1;; readings++) {
        int64_t before_ns = monotonic_ns(), lead_ns = realtime_ns() - before_ns;
        if (monotonic_ns() - before_ns < NS_PER_MS / 2 || readings == MAX_READINGS)
            return lead_ns;
    }
}

void wall_clock_init(struct wall_clock *wall, flicks start, bool is_real_time)
{
    bool follows_system = start == NEVER && is_real_time;
    *wall = (struct wall_clock){
        .setting.offset = start == NEVER ? flicks_of(realtime_ns()) : start,
        .follows_system = follows_system,
        .fd = follows_system ? realtime_watch() : -1,
        .lead_ns = read_lead_ns(),
    };
}

void wall_clock_finish(struct wall_clock *wall)
{
    if (wall->fd >= 0)
        close(wall->fd);
}

void wall_clock_dispatch(struct wall_clock *wall)
{
    uint64_t count;
    while (wall->fd >= 0 && read(wall->fd, &count, sizeof count) > 0)
        continue;
}

flicks wall_clock_measure_offset(const struct output *output)
{
    return flicks_of(read_lead_ns()) - output_clock_lead(output);
}

flicks wall_clock_now(const struct wall_clock *wall, struct output *output)
{
    return wall->follows_system ? flicks_of(realtime_ns())
                                : output_clock_time(output) + wall->setting.offset;
}

void wall_clock_update(struct wall_clock *wall, const struct output *output, flicks tolerance)
{
    if (!wall->follows_system)
        return;
    int64_t lead_ns = read_lead_ns();
    flicks offset = flicks_of(lead_ns) - output_clock_lead(output);
    bool has_jumped = llabs(lead_ns - wall->lead_ns) >= SMALLEST_JUMP_NS;
    wall->lead_ns = lead_ns;
    wall->setting.jumps += has_jumped;
    if (has_jumped || llabs(offset - wall->setting.offset) > tolerance)
        wall->setting.offset = offset;
}
