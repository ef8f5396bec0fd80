#include "engine/track.h"

#include "engine/plan.h"

/* Back and elastic curves go beyond their stops. They are cut off at these limits. */
static const struct {
    fixed low, high;
} limits[] = {
    [PROPERTY_POSITION] = {(-INT16_MAX * FIXED_ONE), (INT16_MAX * FIXED_ONE)},
    [PROPERTY_SCALE] = {0, (MAX_SCALE * FIXED_ONE)},
    [PROPERTY_ANGLE] = {-INT32_MAX, INT32_MAX},
    [PROPERTY_OPACITY] = {0, FIXED_ONE},
};

struct track track_holding(union property_value value)
{
    return (struct track){.is_set = true,
                          .tween = NO_TWEEN,
                          .first = value,
                          .last = value,
                          .timing.pass_time = {0, 1}};
}

union property_value track_stop(const struct track *track, const struct tween_stops *stops,
                                uint32_t index)
{
    union property_value value = stops->values[index];
    for (int i = 0; stops->is_offset && i < 2; i++)
        value.numbers[i] = clamp64((int64_t)value.numbers[i] + track->origin[i],
                                   limits[PROPERTY_POSITION].low, limits[PROPERTY_POSITION].high);
    return value;
}

/* The result is in 1/EASE_ONE of the unit of `from` and `to`. */
static int64_t mix(int64_t from, int64_t to, int64_t progress)
{
    return from * EASE_ONE + (to - from) * progress;
}

static int64_t divide_rounded(int64_t value, int64_t divisor)
{
    return floor_div(value + divisor / 2, divisor);
}

/* Each colour counts by its alpha, so that the way from `transparent` to white has no grey. */
static color mix_tints(color from, color to, int64_t progress)
{
    int64_t alpha = mix(from >> 24, to >> 24, progress);
    if (alpha <= 0)
        return 0;
    color mixed = (color)min64(divide_rounded(alpha, EASE_ONE), 255) << 24;
    for (int shift = 0; shift < 24; shift += 8) {
        int64_t level = mix((int64_t)(from >> shift & 255) * (from >> 24),
                            (int64_t)(to >> shift & 255) * (to >> 24), progress);
        mixed |= (color)clamp64(divide_rounded(level, alpha), 0, 255) << shift;
    }
    return mixed;
}

static union property_value mix_values(enum property property, union property_value from,
                                       union property_value to, int64_t progress)
{
    union property_value mixed = {0};
    if (property == PROPERTY_TINT) {
        mixed.tint = mix_tints(from.tint, to.tint, progress);
        return mixed;
    }
    for (int i = 0; i < 2; i++)
        mixed.numbers[i] =
            clamp64(divide_rounded(mix(from.numbers[i], to.numbers[i], progress), EASE_ONE),
                    limits[property].low, limits[property].high);
    return mixed;
}

/* The quotient and the remainder of a * b / divisor. The product may have more than 64 bits. */
static int64_t divide_product(int64_t a, int64_t b, int64_t divisor, int64_t *remainder)
{
    int64_t quotient = mul_div_floor(a, b, divisor);
    *remainder = (uint64_t)a * b - (uint64_t)quotient * divisor;
    return quotient;
}

/* A place on a track. Times are in a unit in which one leg lasts pass_time.num. */
struct place {
    uint32_t leg;
    int64_t from_stop; /* the time between the leg's first stop and the place */
    int64_t time_left; /* until it leaves the leg */
};

static struct place place_at(const struct tween_timing *timing, uint32_t leg_count, flicks age)
{
    int64_t length = timing->pass_time.num, in_pass, in_leg;
    int64_t pass = divide_product(age, timing->pass_time.den, length, &in_pass);
    uint32_t leg = divide_product(in_pass, leg_count, length, &in_leg);
    if (timing->loop == TWEEN_LOOP_PINGPONG && pass % 2)
        return (struct place){leg_count - 1 - leg, length - in_leg, length - in_leg};
    return (struct place){leg, in_leg, length - in_leg};
}

bool track_jumps(const struct track *track, flicks from, flicks to)
{
    struct ratio pass_time = track->timing.pass_time;
    if (pass_time.num < pass_time.den)
        return from < track->start && track->start <= to;
    return track->timing.loop == TWEEN_LOOP_ON && to > track->start &&
           mul_div_floor(max64(from - track->start, 0), pass_time.den, pass_time.num) !=
               mul_div_floor(to - track->start, pass_time.den, pass_time.num);
}

union property_value track_value(const struct track *track, enum property property,
                                 const struct tween_plan *tweens, flicks now, flicks *steady_until)
{
    const struct tween_timing *timing = &track->timing;
    struct ratio pass_time = timing->pass_time;
    if (now < track->start) {
        *steady_until = min64(*steady_until, track->start);
        return track->first;
    }
    flicks age = now - track->start;
    if (timing->loop == TWEEN_LOOP_OFF && age >= pass_time.num / pass_time.den)
        return track->last;

    const struct tween_stops *stops =
        track->tween == NO_TWEEN ? NULL : &tweens[track->tween].stops[property];
    uint32_t leg_count = stops ? stops->count - 1 : 1;
    struct place place = place_at(timing, leg_count, age);
    union property_value from = track->first, to = track->last;
    if (stops && place.leg > 0)
        from = track_stop(track, stops, place.leg);
    if (stops)
        to = track_stop(track, stops, place.leg + 1);

    if (from.numbers[0] == to.numbers[0] && from.numbers[1] == to.numbers[1]) {
        flicks wait = max64(place.time_left / leg_count / pass_time.den, 1);
        *steady_until = min64(*steady_until, add_saturated(now, wait));
        return from;
    }
    *steady_until = 0;
    return mix_values(property, from, to,
                      ease_progress(timing->ease, place.from_stop, pass_time.num));
}
