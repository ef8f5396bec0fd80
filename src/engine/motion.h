/*
 * The position, along one axis and at any age, of something that moves at a constant speed.
 *
 * Motion that bounces or wraps is a cycle. For sprites, a point on the cycle is an angle: a 64-bit
 * fraction of the cycle's length, so that overflow discards whole cycles at no cost.
 *
 *            0 ------- 1/4 -----> 1/2        With `bounce` the position is |angle|, taken as a
 *      edge  |                     |  edge   signed number, so the way back mirrors the way out.
 *            0 <----- -1/4 ----- -1/2
 *
 * One exact division gives `unit_angle`, the angle that a speed of 1 has covered by now. Each
 * sprite is then at `phase + speed * unit_angle`, whatever its age.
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

/* Speeds are integers, in units of 1/divisor pixels a second or a refresh. */
struct speed_unit {
    int32_t divisor;
    bool per_frame;
};

struct velocity {
    int32_t along[2]; /* x, y */
    struct speed_unit unit;
};

/* An instant as a speed of this unit measures it: in subframes or in flicks. */
static inline int64_t motion_time(struct speed_unit unit, struct instant instant)
{
    return unit.per_frame ? instant.subframes : instant.time;
}

/* The motion time in which a speed of 1 covers one pixel. */
static inline int64_t time_per_pixel(struct speed_unit unit)
{
    return unit.divisor * (unit.per_frame ? SUBFRAMES_PER_REFRESH : FLICKS_PER_SECOND);
}

/* The signed distance, in 1/65536 px, that a speed covers in a motion time. */
int64_t motion_distance(int32_t speed, struct speed_unit unit, int64_t elapsed);

/* The positions that an object takes as it bounces or wraps in an area. */
struct cycle {
    int low;         /* the lowest position */
    uint32_t length; /* the pixels that it covers in one cycle */
    bool mirrored;   /* the second half of the cycle is the way back */
    uint64_t unit_angle;
};

/* For EDGE_BOUNCE or EDGE_WRAP, an object `extent` long, and an area `length` long at `from`. */
struct cycle cycle_of(enum edge edge, int from, int length, int extent);

/* Sets the cycle's unit_angle for an instant. cycle_phase() and the functions below need it. */
void cycle_set_time(struct cycle *cycle, struct speed_unit unit, struct instant now);

/*
 * The position after a motion time of an object that starts at `origin`, both in 1/65536 px. This
 * takes several divisions, but serves for a text, which can be too long for a `fixed`.
 */
int64_t cycle_position_after(const struct cycle *cycle, int64_t origin, int32_t speed,
                             struct speed_unit unit, int64_t elapsed);

/* The phase of a sprite that is at `position` now. A position outside the cycle is moved onto it.
 */
uint64_t cycle_phase(const struct cycle *cycle, fixed position, int32_t speed);

static inline uint64_t cycle_angle(const struct cycle *cycle, uint64_t phase, int32_t speed)
{
    return phase + (uint64_t)(int64_t)speed * cycle->unit_angle;
}

/* Whether the sprite is on its way back, and so moves against the sign of its speed. */
static inline bool cycle_is_returning(const struct cycle *cycle, uint64_t phase, int32_t speed)
{
    return cycle->mirrored && cycle_angle(cycle, phase, speed) >> 63;
}

/* How far a sprite is from the cycle's lowest position, in 1/2^40 px. */
static inline uint64_t cycle_offset(const struct cycle *cycle, uint64_t phase, int32_t speed)
{
    uint64_t angle = cycle_angle(cycle, phase, speed);
    /* All ones on the way back, or else 0. A branch on the direction would be unpredictable. */
    uint64_t back = cycle->mirrored ? (int64_t)angle >> 63 : 0;
    return (((angle ^ back) - back) >> 24) * cycle->length;
}

static inline fixed cycle_position(const struct cycle *cycle, uint64_t phase, int32_t speed)
{
    uint64_t from_low = (cycle_offset(cycle, phase, speed) + (1 << 23)) >> 24;
    return (fixed)(fixed_from_int(cycle->low) + (int64_t)from_low);
}

/* The same as fixed_round(cycle_position()), with both roundings in one addition. */
static inline int16_t cycle_pixel(const struct cycle *cycle, uint64_t phase, int32_t speed)
{
    uint64_t start = ((uint64_t)cycle->low << 40) + (UINT64_C(1) << 39) + (1 << 23);
    return (int16_t)((start + cycle_offset(cycle, phase, speed)) >> 40);
}

/* For EDGE_REMOVE and EDGE_NONE: the position after a motion time. It stops at ±32,767 pixels. */
fixed straight_position(fixed origin, int32_t speed, struct speed_unit unit, int64_t elapsed);

/* The motion time after which an object has wholly left its area; NEVER if its speed is 0. */
int64_t straight_exit_time(fixed origin, int32_t speed, struct speed_unit unit, int from,
                           int length, int extent);
