#include "engine/motion.h"

/* part / whole as a 64-bit fraction, whole laps dropped. */
static uint64_t angle_of(int64_t part, int64_t whole)
{
    uint64_t remainder;
    return whole > 0 ? wide_divide(floor_mod(part, whole), 0, whole, &remainder) : 0;
}

struct cycle cycle_at(enum edge edge, int from, int length, int extent, struct speed_unit unit,
                      struct instant now)
{
    struct cycle cycle = {.low = from - extent, .lap = length + extent};
    if (edge == EDGE_BOUNCE)
        cycle = (struct cycle){.low = from, .lap = 2 * max64(length - extent, 0), .folded = true};
    cycle.unit_angle = angle_of(motion_time(unit, now), cycle.lap * time_per_pixel(unit));
    return cycle;
}

uint64_t cycle_phase(const struct cycle *cycle, fixed place, int32_t speed)
{
    int64_t lap = (int64_t)cycle->lap * FIXED_ONE;
    int64_t from_low = (int64_t)place - fixed_from_int(cycle->low);
    if (cycle->folded)
        from_low = clamp64(from_low, 0, lap / 2);
    return angle_of(from_low, lap) - (uint64_t)(int64_t)speed * cycle->unit_angle;
}

fixed straight_position(fixed origin, int32_t speed, struct speed_unit unit, int64_t elapsed)
{
    int64_t covered = mul_div_round(elapsed, (int64_t)speed * FIXED_ONE, time_per_pixel(unit));
    return clamp64(add_saturated(origin, covered), fixed_from_int(-INT16_MAX),
                   fixed_from_int(INT16_MAX));
}

int64_t straight_exit_time(fixed origin, int32_t speed, struct speed_unit unit, int from,
                           int length, int extent)
{
    if (speed == 0)
        return NEVER;
    int64_t distance = speed > 0 ? (int64_t)(from + length) * FIXED_ONE - origin
                                 : origin - (int64_t)(from - extent) * FIXED_ONE;
    int64_t haste = (speed > 0 ? speed : -(int64_t)speed) * FIXED_ONE;
    return mul_div_ceil(max64(distance, 0), time_per_pixel(unit), haste);
}
