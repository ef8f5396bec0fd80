/*
 * Where something that moves at a steady speed is, along one axis, at any age.
 *
 * A path that bounces or wraps is a loop, and a place on it is an angle: a 64-bit fraction of one
 * lap, which overflow reduces modulo the lap for free.
 *
 *            0 ------- 1/4 -----> 1/2        The place is |angle|, read as a signed number,
 *      wall  |                     |  wall   so the way back is the way out, folded.
 *            0 <----- -1/4 ----- -1/2
 *
 * One exact division finds `turn`, the angle that a speed of 1 has covered by now. Each mover is
 * then at `start + speed * turn`, however many there are and however old they have grown.
 */
#pragma once

#include "base/fixed.h"
#include "engine/clock.h"

enum edge {
    EDGE_BOUNCE,
    EDGE_WRAP,
    EDGE_REMOVE,
    EDGE_NONE,
};

#define MAX_SPEED_DIVISOR 100000

/* The unit of a whole-number speed: 1/divisor pixels a second, or a refresh. */
struct speed_unit {
    int32_t divisor;
    bool per_frame;
};

struct velocity {
    int32_t along[2]; /* x, y */
    struct speed_unit unit;
};

/* The stretch of one axis that a mover of some extent keeps to, as it stands at one instant. */
struct cycle {
    int low;      /* the lowest place */
    uint32_t lap; /* in pixels */
    bool folded;
    uint64_t unit_angle;
};

/* An instant on the clock that a pace goes by. */
static inline int64_t motion_time(struct speed_unit unit, struct instant instant)
{
    return unit.per_frame ? instant.subframes : instant.time;
}

/* The ticks in which a speed of 1 covers a pixel. */
static inline int64_t time_per_pixel(struct speed_unit unit)
{
    return unit.divisor * (unit.per_frame ? SUBFRAMES_PER_REFRESH : FLICKS_PER_SECOND);
}

/* For EDGE_BOUNCE and EDGE_WRAP, in an area from `from` that is `length` long. */
struct cycle cycle_at(enum edge edge, int from, int length, int extent, struct speed_unit unit,
                      struct instant now);

/* The `start` of a mover that is at `place` now. A place off the course is brought onto it. */
uint64_t cycle_phase(const struct cycle *cycle, fixed place, int32_t speed);

static inline uint64_t cycle_angle(const struct cycle *cycle, uint64_t start, int32_t speed)
{
    return start + (uint64_t)(int64_t)speed * cycle->unit_angle;
}

/* Whether a wall has turned it, so that it moves against its speed's sign. */
static inline bool cycle_is_returning(const struct cycle *cycle, uint64_t start, int32_t speed)
{
    return cycle->folded && cycle_angle(cycle, start, speed) >> 63;
}

static inline fixed cycle_position(const struct cycle *cycle, uint64_t start, int32_t speed)
{
    uint64_t angle = cycle_angle(cycle, start, speed);
    if (cycle_is_returning(cycle, start, speed))
        angle = -angle;
    uint64_t from_low = ((angle >> 24) * cycle->lap + (1 << 23)) >> 24;
    return (fixed)(fixed_from_int(cycle->low) + (int64_t)from_low);
}

/* With no edge to turn at: the place after so many ticks, which stops far off any screen. */
fixed straight_position(fixed origin, int32_t speed, struct speed_unit unit, int64_t elapsed);

/* The ticks until a mover is wholly past its area; NEVER if it rests. */
int64_t straight_exit_time(fixed origin, int32_t speed, struct speed_unit unit, int from,
                           int length, int extent);
