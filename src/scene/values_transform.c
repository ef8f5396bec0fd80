/* Parsers for scales, angles, opacities and volumes. */
#include <stdlib.h>

#include "scene/scan.h"
#include "scene/values.h"

#define MAX_DEGREES 32000

static fixed fixed_of(struct ratio number)
{
    return mul_div_round(number.num, FIXED_ONE, number.den);
}

/* Scans a number such as 0.5, or a percentage such as 50%. */
static bool scan_factor(const char **text, struct ratio *factor)
{
    if (!scan_number(text, factor))
        return false;
    if (scan_word(text, "%"))
        factor->den *= 100;
    return true;
}

static bool parse_fraction(const char *text, const char *wanted, fixed *value, struct error *error)
{
    const char *at = text;
    struct ratio fraction;
    if (!scan_factor(&at, &fraction) || !scan_end(&at) || fraction.num < 0 ||
        fraction.num > fraction.den)
        return fail_value(error, text, wanted);
    *value = fixed_of(fraction);
    return true;
}

bool parse_opacity(const char *text, void *value, struct error *error)
{
    return parse_fraction(text, "an opacity from 0% to 100%", value, error);
}

bool parse_volume(const char *text, void *value, struct error *error)
{
    return parse_fraction(text, "a volume from 0% to 100%", value, error);
}

bool parse_brightness(const char *text, void *value, struct error *error)
{
    return parse_fraction(text, "a brightness from 0% to 100%", value, error);
}

bool parse_scale(const char *text, void *value, struct error *error)
{
    const char *at = text;
    struct ratio factors[2] = {{0, 1}};
    bool valid = scan_factor(&at, &factors[0]);
    factors[1] = factors[0];
    if (!valid || (scan_word(&at, ",") && !scan_factor(&at, &factors[1])) || !scan_end(&at))
        return fail_value(error, text, "a scale such as 2, 50% or 2, 1");
    for (int axis = 0; axis < 2; axis++) {
        if (factors[axis].num < 0)
            return fail_input(error, "the scale %.60s is below 0; to mirror a layer, use flip",
                              text);
        if (factors[axis].num > MAX_SCALE * factors[axis].den)
            return fail_input(error, "%.60s is over the limit of %d times", text, MAX_SCALE);
        ((fixed *)value)[axis] = fixed_of(factors[axis]);
    }
    return true;
}

/* Scans a number of degrees, with or without a unit. */
static bool scan_degrees(const char **text, struct ratio *degrees)
{
    if (!scan_number(text, degrees))
        return false;
    if (!scan_word(text, "degrees") && !scan_word(text, "deg"))
        scan_word(text, "\u00b0");
    return true;
}

static bool convert_degrees(const char *text, struct ratio degrees, fixed *value,
                            struct error *error)
{
    if (llabs(degrees.num) > MAX_DEGREES * degrees.den)
        return fail_input(error, "%.60s is over the limit of %d degrees", text, MAX_DEGREES);
    *value = fixed_of(degrees);
    return true;
}

bool parse_angle(const char *text, void *value, struct error *error)
{
    const char *at = text;
    struct ratio degrees;
    if (!scan_degrees(&at, &degrees) || !scan_end(&at))
        return fail_value(error, text, "an angle in degrees, such as 90 or -22.5");
    return convert_degrees(text, degrees, value, error);
}

/* Scans "A..B", or "A" for "A..A". `unit` may follow each number of degrees. */
static bool scan_range(const char *at, const char *unit, struct ratio ends[2])
{
    for (int i = 0; i < 2; i++) {
        if (!scan_degrees(&at, &ends[i]))
            return false;
        scan_word(&at, unit);
        ends[1] = ends[i];
        if (scan_end(&at))
            return true;
        if (!scan_word(&at, ".."))
            break;
    }
    return false;
}

static bool convert_range(const char *text, const struct ratio ends[2], fixed degrees[2],
                          struct error *error)
{
    return convert_degrees(text, ends[0], &degrees[0], error) &&
           convert_degrees(text, ends[1], &degrees[1], error) &&
           (degrees[0] <= degrees[1] ||
            fail_input(error, "the range %.60s runs backwards; put the lower number first", text));
}

bool parse_angle_range(const char *text, void *value, struct error *error)
{
    struct layer_plan *layer = value;
    struct ratio ends[2];
    fixed degrees[2];
    if (!scan_range(text, "", ends))
        return fail_value(error, text,
                          "an angle in degrees, such as 90, or a range such as 0..360");
    if (!convert_range(text, ends, degrees, error))
        return false;
    layer->angle = degrees[0];
    layer->angle_spread = (int64_t)degrees[1] - degrees[0];
    return true;
}

bool parse_spin(const char *text, void *value, struct error *error)
{
    struct ratio ends[2];
    if (!scan_range(text, "/s", ends))
        return fail_value(error, text,
                          "a number of degrees a second, such as 90, or a range such as -90..90");
    if (!convert_range(text, ends, (fixed[2]){0}, error))
        return false;
    /* The largest divisor that keeps both ends exact, if there is one. */
    int64_t common = ends[0].den / gcd64(ends[0].den, ends[1].den) * ends[1].den;
    int64_t divisor =
        MAX_SPIN_DIVISOR - (common <= MAX_SPIN_DIVISOR ? MAX_SPIN_DIVISOR % common : 0);
    int64_t low = mul_div_round(ends[0].num, divisor, ends[0].den);
    int64_t high = mul_div_round(ends[1].num, divisor, ends[1].den);
    *(struct spin_range *)value = (struct spin_range){low, max64(low, high), divisor};
    return true;
}
