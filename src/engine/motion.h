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

#define MAX_PACE_DIVISOR 100000

/* The unit of a whole-number speed: 1/divisor pixels a second, or a refresh. */
struct pace {
    int32_t divisor;
    bool per_frame;
};

struct velocity {
    int32_t along[2]; /* x, y */
    struct pace pace;
};

/* The stretch of one axis that a mover of some extent keeps to, as it stands at one instant. */
struct course {
    int low;      /* the lowest place */
    uint32_t lap; /* in pixels */
    bool folded;
    uint64_t turn;
};

/* An instant on the clock that a pace goes by. */
static inline int64_t pace_ticks(struct pace pace, struct instant instant)
{
    return pace.per_frame ? instant.beats : instant.time;
}

/* The ticks in which a speed of 1 covers a pixel. */
static inline int64_t ticks_per_pixel(struct pace pace)
{
    return pace.divisor * (pace.per_frame ? BEATS_PER_REFRESH : FLICKS_PER_SECOND);
}

/* For EDGE_BOUNCE and EDGE_WRAP, in an area from `from` that is `length` long. */
struct course course_at(enum edge edge, int from, int length, int extent, struct pace pace,
                        struct instant now);

/* The `start` of a mover that is at `place` now. A place off the course is brought onto it. */
uint64_t course_start(const struct course *course, fixed place, int32_t speed);

static inline uint64_t course_angle(const struct course *course, uint64_t start, int32_t speed)
{
    return start + (uint64_t)(int64_t)speed * course->turn;
}

/* Whether a wall has turned it, so that it moves against its speed's sign. */
static inline bool course_is_returning(const struct course *course, uint64_t start, int32_t speed)
{
    return course->folded && course_angle(course, start, speed) >> 63;
}

static inline fixed course_place(const struct course *course, uint64_t start, int32_t speed)
{
    uint64_t angle = course_angle(course, start, speed);
    if (course_is_returning(course, start, speed))
        angle = -angle;
    uint64_t from_low = ((angle >> 24) * course->lap + (1 << 23)) >> 24;
    return (fixed)(fixed_from_int(course->low) + (int64_t)from_low);
}

/* With no edge to turn at: the place after so many ticks, which stops far off any screen. */
fixed straight_place(fixed origin, int32_t speed, struct pace pace, int64_t ticks);

/* The ticks until a mover is wholly past its area; NEVER if it rests. */
int64_t straight_exit(fixed origin, int32_t speed, struct pace pace, int from, int length,
                      int extent);
