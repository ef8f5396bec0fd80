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
 * A driver with a vblank holds a flip until the next one, so the frame goes out during refresh 42.
 * Its event names a sequence number, which differs from ours by a constant modulo 2^32. Of all the
 * refreshes with that remainder we take the one nearest to the event's time, so neither a wrap nor
 * years of stillness can confuse us. The grid is then pinned to that event, since the crystal of
 * the display drifts against that of the processor.
 *
 * A driver with none flips at once and always says 0. There the grid is pinned once, at the first
 * frame, and every slot is worked out from that origin and the exact period. The frame goes out as
 * slot 43 begins, and counts for the slot in which it arrives.
 *
 * The clock does no I/O. It keeps the grid and the pacing of its display up to date.
 */
#pragma once

#include "display/display.h"

/* As the kernel tells it. The time is 0 if the driver does not know it. */
struct vblank {
    uint32_t sequence;
    int64_t at_ns;
};

struct refresh_clock {
    struct display *display;
    int64_t last_shown;
    bool has_offset;          /* whether the offset is known */
    uint32_t sequence_offset; /* sequence - refresh */
    int stalls;               /* flips in a row for which the sequence did not advance */
};

/* Refresh 0 begins now. The display's period and pacing must be set. */
void refresh_clock_init(struct refresh_clock *clock, struct display *display, int64_t now_ns);

/* A modeset, at which the sequence may jump, has shown a frame. We call that moment `refresh`.
 * `vblank` is the latest one, or NULL. */
void refresh_clock_restart(struct refresh_clock *clock, int64_t refresh,
                           const struct vblank *vblank, int64_t now_ns);

/* Corrects the grid by a vblank at which nothing was shown. */
void refresh_clock_resync(struct refresh_clock *clock, struct vblank vblank, int64_t now_ns);

/* A flip has completed: sets last_shown. `flip` is NULL if the driver sends no events. */
void refresh_clock_count_flip(struct refresh_clock *clock, const struct vblank *flip,
                              int64_t now_ns);

/* The earliest time to flip to a frame that must not be seen before `refresh`. */
int64_t refresh_clock_submit_ns(const struct refresh_clock *clock, int64_t refresh);
