/*
 * Decides which refresh each frame is for, and so what time it shows.
 *
 *   refresh   10      11      12      13      14
 *   drawing   |A|     |B---------|    |C|     |D|
 *   screen    .       A       A       B       C       B was meant for 12, so its lag is 1.
 *   its time          11              12      14      C is drawn for 14, which catches up.
 *
 * A frame is drawn for the refresh at which it is expected on screen. The pacer reads no clock:
 * the caller says which refresh is in progress.
 */
#pragma once

#include <stdbool.h>

#include "base/flicks.h"
#include "base/integer.h"
#include "base/surface.h"

struct pacer {
    struct ratio period_s;
    struct ratio period; /* in flicks */
    struct ratio share;  /* of refreshes that get a frame */
    int64_t max_lag, period_ns;
    flicks start;
    struct ratio fps;   /* the cap, or 0 */
    bool is_steered;    /* see pacer_steer() */
    flicks wall_offset; /* if so, the wall time less the clock time */

    int64_t origin;      /* the refresh whose clock time is `start`; a long stall moves it */
    int64_t last_target; /* of the newest frame */
    int64_t planned;     /* for the next frame, or NEVER */
    int64_t last_shown;
    int64_t frames_begun, frames_shown;
    int64_t gaps[MAX_SURFACES]; /* for each frame in flight, the refreshes planned since the one
                                   before */

    int64_t draw_refreshes;   /* whole refreshes that the last frame took to draw */
    int64_t draw_ahead_until; /* a count of frames */
};

struct frame_target {
    int64_t refresh;
    int64_t lag; /* refreshes beyond the plan that this frame makes up for */
    flicks clock_time;
};

/* `start` is the first frame's clock time. */
void pacer_init(struct pacer *pacer, struct ratio period_s, flicks start);

/* `fps` is a cap, or 0 for every refresh. `max_lag` may be NEVER. */
void pacer_set_limits(struct pacer *pacer, struct ratio fps, flicks max_lag);

/*
 * Moves the clock time of every refresh by `shift`. From then on no stall drops time, and a cap
 * counts its frames by the wall time, so that all players draw the same ones.
 */
void pacer_steer(struct pacer *pacer, flicks shift, flicks wall_offset);

/* The refresh from which the next frame may be drawn. NEVER while it waits for a frame to be
 * shown, or if the picture will not change. */
int64_t pacer_draw_from(const struct pacer *pacer);

struct frame_target pacer_begin_frame(struct pacer *pacer, int64_t refresh_now);

/* The frame just begun will not be drawn. */
void pacer_cancel_frame(struct pacer *pacer);

/* The frames in flight, of which there is at least one, will not be shown. Plans one in their
 * place. */
void pacer_drop_frames(struct pacer *pacer);

/* The frame took this long to draw, and its picture holds until that clock time. */
void pacer_end_frame(struct pacer *pacer, int64_t took_ns, flicks steady_until);

/* The clock time of the newest frame. While the picture is still, that of the present refresh. */
flicks pacer_clock_time(const struct pacer *pacer, int64_t refresh_now);

/* No frame that is still to be begun has an earlier clock time than this. */
flicks pacer_earliest_frame_time(const struct pacer *pacer);

/* Plans a frame soon, even if the picture was to stay still. */
void pacer_request_frame(struct pacer *pacer, int64_t refresh_now);

struct frame_timing {
    int64_t refreshes; /* since the frame before; 0 for the first */
    int64_t lag;       /* those of them that were not planned */
};

/* The oldest frame in flight has reached the screen. */
struct frame_timing pacer_frame_shown(struct pacer *pacer, int64_t refresh);

static inline int pacer_in_flight(const struct pacer *pacer)
{
    return pacer->frames_begun - pacer->frames_shown;
}
