#include "engine/wall_time.h"

static flicks exact_time(const struct wall_time *wall, flicks clock_time)
{
    return max64(add_saturated(clock_time, wall->setting.offset), wall->reached);
}

void wall_time_set(struct wall_time *wall, flicks clock_time, struct wall_setting setting)
{
    bool is_correction = wall->is_known && setting.jumps == wall->setting.jumps;
    *wall = (struct wall_time){
        .is_known = true,
        .setting = setting,
        .reached = is_correction ? exact_time(wall, clock_time) : INT64_MIN,
    };
}

int64_t wall_time_at(const struct wall_time *wall, flicks clock_time)
{
    return floor_div(exact_time(wall, clock_time), FLICKS_PER_SECOND);
}

flicks wall_time_due(const struct wall_time *wall, int64_t unix_time)
{
    if (unix_time >= NEVER / FLICKS_PER_SECOND)
        return NEVER;
    return add_saturated(unix_time * FLICKS_PER_SECOND, -wall->setting.offset);
}
