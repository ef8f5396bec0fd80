/*
 * Relates the player's clock, which counts refreshes, to the wall clock. The two drift apart since
 * a display has a crystal of its own, and since `max-lag` drops time. The wall clock also jumps.
 */
#pragma once

#include "engine/wall_time.h"
#include "player/output.h"

struct wall_clock {
    struct wall_setting setting; /* for the player's clock time */
    bool follows_system;
    int fd;          /* readable when the system's clock was set; or -1 */
    int64_t lead_ns; /* of the system's wall clock over its monotonic clock, when last read */
};

/*
 * `start` is the wall time at clock time 0, in flicks since 1970, or NEVER for the present. The
 * system's clock is followed only with NEVER, and if the player runs in real time.
 */
void wall_clock_init(struct wall_clock *wall, flicks start, bool is_real_time);
void wall_clock_finish(struct wall_clock *wall);

/* Clears the descriptor. */
void wall_clock_dispatch(struct wall_clock *wall);

/* The system's wall time less the output's clock time, at the moment when a frame is shown. */
flicks wall_clock_measure_offset(const struct output *output);

/* The wall time of this moment. */
flicks wall_clock_now(const struct wall_clock *wall, struct output *output);

/* Reads the system's clock, and corrects the setting if it is off by more than `tolerance`. */
void wall_clock_update(struct wall_clock *wall, const struct output *output, flicks tolerance);
