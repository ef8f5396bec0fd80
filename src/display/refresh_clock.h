/*
 * The refresh clock numbers the refreshes, and says when a frame may go to the driver.
 *
 *     refresh          41            42            43            44
 *     grid         ----|-------------|-------------|-------------|-------->  time
 *
 *     By vblank        :             : ^ flip      * shown at 43 :
 *     sequence     fffffffe      ffffffff      00000000      00000001
 *
 *     By timer         :             :             ^ flip        :
 *     sequence         0             0             :* shown at 43
 *
 * Both rows show a frame that is meant for refresh 43.
 *
 * A driver with vblanks delays a flip until the next one, so the frame is submitted during refresh
 * 42. The flip event has a sequence number, which differs from the refresh number by a constant
 * modulo 2^32. Of the refreshes with that remainder, the clock takes the one nearest to the event's
 * time, which stays correct across a wrap and after years without a flip. It then moves the grid to
 * that event, because the display's clock drifts against the CPU's.
 *
 * A driver without vblanks flips at once and always reports sequence 0. The grid is then set once,
 * at the first frame, and each refresh is computed from that origin and the exact period. The frame
 * is submitted when refresh 43 begins, and counts for the refresh in which it completes.
 *
 * The clock does no I/O. It keeps the grid and the pacing of its display up to date.
 */
#pragma once

#include "display/display.h"

/* A vblank as the kernel reports it. `at_ns` is 0 if the driver has no timestamp. */
struct vblank {
    uint32_t sequence;
    int64_t at_ns;
};

struct refresh_clock {
    struct display *display;
    int64_t last_shown;
    bool has_offset;          /* whether sequence_offset is known */
    uint32_t sequence_offset; /* sequence - refresh */
    int stalls;               /* flips in a row for which the sequence did not advance */
};

/* Refresh 0 begins now. The display's period and pacing must be set. */
void refresh_clock_init(struct refresh_clock *clock, struct display *display, int64_t now_ns);

/* Call this after a modeset, where the sequence may jump. That moment becomes `refresh`. `vblank`
 * is the latest vblank, or NULL. */
void refresh_clock_restart(struct refresh_clock *clock, int64_t refresh,
                           const struct vblank *vblank, int64_t now_ns);

/* Corrects the grid from a vblank at which no frame was shown. */
void refresh_clock_resync(struct refresh_clock *clock, struct vblank vblank, int64_t now_ns);

/* Sets last_shown for a completed flip. `flip` is NULL if the driver sends no events. */
void refresh_clock_count_flip(struct refresh_clock *clock, const struct vblank *flip,
                              int64_t now_ns);

/* The earliest time to submit a frame that must not appear before `refresh`. */
int64_t refresh_clock_submit_ns(const struct refresh_clock *clock, int64_t refresh);
