#include "engine/motion.h"

int64_t motion_distance(int32_t speed, struct speed_unit unit, int64_t elapsed)
{
    return mul_div_round(elapsed, (int64_t)speed * FIXED_ONE, time_per_pixel(unit));
}

struct cycle cycle_of(enum edge edge, int from, int length, int extent)
{
    if (edge == EDGE_WRAP)
        return (struct cycle){.low = from - extent, .length = length + extent};
    return (struct cycle){.low = from, .length = 2 * max64(length - extent, 0), .mirrored = true};
}

/* How far along the cycle a position is, in 1/65536 px. One beyond a bouncing edge is at the edge.
 */
static int64_t offset_of(const struct cycle *cycle, int64_t position)
{
    int64_t offset = position - (int64_t)cycle->low * FIXED_ONE;
    return cycle->mirrored ? clamp64(offset, 0, (int64_t)cycle->length * FIXED_ONE / 2) : offset;
}

int64_t cycle_position_after(const struct cycle *cycle, int64_t origin, int32_t speed,
                             struct speed_unit unit, int64_t elapsed)
{
    int64_t low = (int64_t)cycle->low * FIXED_ONE, pixels = cycle->length;
    if (pixels == 0)
        return low;
    /* Whole cycles are discarded before multiplying, so that no age overflows. */
    int64_t distance = elapsed / time_per_pixel(unit) % pixels * speed % pixels * FIXED_ONE +
                       motion_distance(speed, unit, elapsed % time_per_pixel(unit));
    int64_t offset = floor_mod(offset_of(cycle, origin) + distance, pixels * FIXED_ONE);
    return low + (cycle->mirrored ? min64(offset, pixels * FIXED_ONE - offset) : offset);
}

/* The fractional part of part / whole, as a 64-bit fraction. */
static uint64_t angle_of(int64_t part, int64_t whole)
{
    uint64_t remainder;
    return whole > 0 ? wide_divide(floor_mod(part, whole), 0, whole, &remainder) : 0;
}

void cycle_set_time(struct cycle *cycle, struct speed_unit unit, struct instant now)
{
    cycle->unit_angle = angle_of(motion_time(unit, now), cycle->length * time_per_pixel(unit));
}

uint64_t cycle_phase(const struct cycle *cycle, fixed position, int32_t speed)
{
    return angle_of(offset_of(cycle, position), (int64_t)cycle->length * FIXED_ONE) -
           (uint64_t)(int64_t)speed * cycle->unit_angle;
}

fixed straight_position(fixed origin, int32_t speed, struct speed_unit unit, int64_t elapsed)
{
    return clamp64(add_saturated(origin, motion_distance(speed, unit, elapsed)),
                   fixed_from_int(-INT16_MAX), fixed_from_int(INT16_MAX));
}

int64_t straight_exit_time(fixed origin, int32_t speed, struct speed_unit unit, int from,
                           int length, int extent)
{
    if (speed == 0)
        return NEVER;
    int64_t distance = speed > 0 ? (int64_t)(from + length) * FIXED_ONE - origin
                                 : origin - (int64_t)(from - extent) * FIXED_ONE;
    int64_t magnitude = (speed > 0 ? speed : -(int64_t)speed) * FIXED_ONE;
    return mul_div_ceil(max64(distance, 0), time_per_pixel(unit), magnitude);
}
