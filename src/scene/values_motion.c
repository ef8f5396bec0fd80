/* Parsers for positions, areas, speeds and easing curves. */
#include <stdlib.h>
#include <string.h>

#include "scene/scan.h"
#include "scene/values.h"

static bool read_offset(const char *text, const char *wanted, fixed offset[2], struct error *error)
{
    const char *at = text;
    for (int axis = 0; axis < 2; axis++) {
        struct ratio pixels;
        bool valid = scan_number(&at, &pixels);
        scan_word(&at, "px");
        if (!valid || !(axis == 0 ? scan_word(&at, ",") : scan_end(&at)))
            return fail_value(error, text, wanted);
        if (llabs(pixels.num) > MAX_SIDE * pixels.den)
            return fail_input(error, "%.60s is over the limit of %d pixels", text, MAX_SIDE);
        offset[axis] = mul_div_round(pixels.num, FIXED_ONE, pixels.den);
    }
    return true;
}

bool parse_offset(const char *text, void *value, struct error *error)
{
    return read_offset(text, "a position such as 10, 20", value, error);
}

bool parse_position(const char *text, void *value, struct error *error)
{
    struct placement *placement = value;
    placement->random = is_word(text, "random");
    return placement->random ||
           read_offset(text, "a position such as 10, 20 or random", placement->offset, error);
}

bool parse_area(const char *text, void *value, struct error *error)
{
    const char *at = text;
    int64_t x, y;
    struct size size;
    if (!scan_integer(&at, &x) || !scan_word(&at, ",") || !scan_integer(&at, &y) ||
        !scan_word(&at, ",") || !parse_size(at, &size, error))
        return fail_value(error, text, "an area such as 10, 20, 600x400");
    if (min64(x, y) < -MAX_SIDE || max64(x + size.width, y + size.height) > MAX_SIDE)
        return fail_input(error, "%.60s reaches over the limit of %d pixels", text, MAX_SIDE);
    *(struct rect *)value = (struct rect){x, y, size.width, size.height};
    return true;
}

bool parse_edge(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {[EDGE_BOUNCE] = "bounce",
                                        [EDGE_WRAP] = "wrap",
                                        [EDGE_REMOVE] = "remove",
                                        [EDGE_NONE] = "none",
                                        NULL};
    return parse_choice(text, words, value, error);
}

bool parse_ease(const char *text, void *value, struct error *error)
{
#define CURVES(shape) "in-" shape, "out-" shape, "in-out-" shape
    static const char *const words[EASE_COUNT] = {
        "linear",       CURVES("quad"),    CURVES("cubic"),  CURVES("sine"),
        CURVES("back"), CURVES("elastic"), CURVES("bounce"),
    };
    const char *name = text;
    scan_word(&name, "ease-"); /* as in CSS */
    struct suggestion suggestion = {.typed = text};
    for (int i = 0; i < EASE_COUNT; i++) {
        if (is_word(name, words[i])) {
            *(int *)value = i;
            return true;
        }
        if (strncmp(words[i], "out-", 4) == 0 && is_word(name, words[i] + 4))
            return fail_input(error,
                              "\"%.60s\" does not say which end has the curve; write %s, or in- or "
                              "in-out- in place of out-",
                              text, words[i]);
        suggestion_offer(&suggestion, words[i]);
    }
    return fail_word(error, &suggestion,
                     "linear or a curve such as out-quad (in-, out- or in-out-, then quad, cubic, "
                     "sine, back, elastic or bounce)");
}

enum unit {
    UNIT_NONE,
    UNIT_SECOND,
    UNIT_FRAME,
};

static enum unit scan_unit(const char **text)
{
    const char *at = *text;
    if (!scan_word(&at, "px") || !scan_word(&at, "/"))
        return UNIT_NONE;
    enum unit unit = scan_word(&at, "frame") ? UNIT_FRAME
                     : scan_word(&at, "s")   ? UNIT_SECOND
                                             : UNIT_NONE;
    if (unit != UNIT_NONE)
        *text = at;
    return unit;
}

/*
 * Scans "A separator B unit". The unit may also follow A. With `allow_single`, "A" means "A to A".
 */
static bool scan_speeds(const char *at, const char *separator, bool allow_single,
                        struct ratio speeds[2], bool *per_frame)
{
    if (!scan_number(&at, &speeds[0]))
        return false;
    enum unit first = scan_unit(&at), second = first;
    speeds[1] = speeds[0];
    if (!(allow_single && scan_end(&at))) {
        if (!scan_word(&at, separator) || !scan_number(&at, &speeds[1]))
            return false;
        second = scan_unit(&at);
    }
    *per_frame = second == UNIT_FRAME;
    return scan_end(&at) && (first == UNIT_NONE || first == second);
}

#define MAX_SPEED 1000000

/*
 * Converts two speeds to whole numbers with one divisor of at least `min_divisor`. They are rounded
 * only if the exact numbers do not fit in 32 bits.
 */
static bool use_common_divisor(const char *text, const struct ratio speeds[2], int64_t min_divisor,
                               int32_t whole[2], struct speed_unit *unit, struct error *error)
{
    int64_t fastest = 1;
    for (int i = 0; i < 2; i++)
        fastest = max64(fastest, llabs(speeds[i].num) / speeds[i].den + 1);
    if (fastest > MAX_SPEED + 1)
        return fail_input(error, "%.60s is over the limit of %d pixels", text, MAX_SPEED);

    int64_t divisor = speeds[0].den / gcd64(speeds[0].den, speeds[1].den) * speeds[1].den;
    while (divisor < min_divisor)
        divisor *= 2;
    unit->divisor = min64(divisor, min64(MAX_SPEED_DIVISOR, INT32_MAX / fastest));
    for (int i = 0; i < 2; i++)
        whole[i] = mul_div_round(speeds[i].num, unit->divisor, speeds[i].den);
    return true;
}

bool parse_velocity(const char *text, void *value, struct error *error)
{
    struct velocity *velocity = value;
    struct ratio speeds[2];
    if (!scan_speeds(text, ",", false, speeds, &velocity->unit.per_frame))
        return fail_value(error, text,
                          "a velocity X, Y such as 60, -30 (in px/s) or 1, 1 px/frame");
    return use_common_divisor(text, speeds, 1, velocity->along, &velocity->unit, error);
}

bool parse_speed(const char *text, void *value, struct error *error)
{
    struct speed_range *range = value;
    struct ratio ends[2];
    if (!scan_speeds(text, "..", true, ends, &range->unit.per_frame) || ends[0].num < 0 ||
        ends[1].num < 0)
        return fail_value(error, text, "a range such as 40..120 (in px/s) or 1..3 px/frame");

    bool even_steps = range->unit.per_frame && ends[0].den == 1 && ends[1].den == 1;
    int32_t whole[2];
    if (!use_common_divisor(text, ends, even_steps ? 1 : 256, whole, &range->unit, error))
        return false;
    range->low = whole[0];
    range->high = whole[1];
    return range->low <= range->high ||
           fail_input(error, "the range %.60s runs backwards; put the lower speed first", text);
}
