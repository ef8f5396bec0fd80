/*
 * A world's wall time: its clock time plus an offset that the player gives. So it goes on through
 * pauses, and ignores the time scale.
 */
#pragma once

#include "engine/clock.h"

/* How the wall clock relates to a clock time. */
struct wall_setting {
    flicks offset;  /* flicks since 1970 in UTC, less the clock time */
    uint32_t jumps; /* changes if the system's clock jumped, and not for a correction of drift */
};

/* All zeros is a wall time that has not been given yet. */
struct wall_time {
    bool is_known;
    struct wall_setting setting;
    flicks reached; /* after a correction backwards, the wall time stands still at this */
};

void wall_time_set(struct wall_time *wall, flicks clock_time, struct wall_setting setting);

/* The Unix time, in whole seconds. It goes back only with a jump. */
int64_t wall_time_at(const struct wall_time *wall, flicks clock_time);

/* The clock time at which a Unix time in the future is reached. NEVER for INT64_MAX. */
flicks wall_time_due(const struct wall_time *wall, int64_t unix_time);
