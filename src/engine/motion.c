#include "engine/motion.h"

/* part / whole as a 64-bit fraction, whole laps dropped. */
static uint64_t angle_of(int64_t part, int64_t whole)
{
    uint64_t remainder;
    return whole > 0 ? wide_divide(floor_mod(part, whole), 0, whole, &remainder) : 0;
}

struct course course_at(enum edge edge, int from, int length, int extent, struct pace pace,
                        struct instant now)
{
    struct course course = {.low = from - extent, .lap = length + extent};
    if (edge == EDGE_BOUNCE)
        course = (struct course){.low = from, .lap = 2 * max64(length - extent, 0), .folded = true};
    course.turn = angle_of(pace_ticks(pace, now), course.lap * ticks_per_pixel(pace));
    return course;
}

uint64_t course_start(const struct course *course, fixed place, int32_t speed)
{
    int64_t lap = (int64_t)course->lap * FIXED_ONE;
    int64_t from_low = (int64_t)place - fixed_from_int(course->low);
    if (course->folded)
        from_low = clamp64(from_low, 0, lap / 2);
    return angle_of(from_low, lap) - (uint64_t)(int64_t)speed * course->turn;
}

fixed straight_place(fixed origin, int32_t speed, struct pace pace, int64_t ticks)
{
    int64_t covered = mul_div_round(ticks, (int64_t)speed * FIXED_ONE, ticks_per_pixel(pace));
    return clamp64(add_saturated(origin, covered), fixed_from_int(-INT16_MAX),
                   fixed_from_int(INT16_MAX));
}

int64_t straight_exit(fixed origin, int32_t speed, struct pace pace, int from, int length,
                      int extent)
{
    if (speed == 0)
        return NEVER;
    int64_t distance = speed > 0 ? (int64_t)(from + length) * FIXED_ONE - origin
                                 : origin - (int64_t)(from - extent) * FIXED_ONE;
    int64_t haste = (speed > 0 ? speed : -(int64_t)speed) * FIXED_ONE;
    return mul_div_ceil(max64(distance, 0), ticks_per_pixel(pace), haste);
}
