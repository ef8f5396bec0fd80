#include "scene/values.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/decimal.h"
#include "base/fit.h"
#include "scene/scan.h"

static bool has_comma_in_number(const char *text)
{
    for (const char *at = strchr(text, ','); at; at = strchr(at + 1, ','))
        if (at > text && isdigit((unsigned char)at[-1]) && isdigit((unsigned char)at[1]))
            return true;
    return false;
}

bool fail_word(struct error *error, struct suggestion *suggestion, const char *wanted)
{
    const char *text = suggestion->typed, *cure = "";
    if (*text == '\0')
        return fail_input(error, "the value is missing; give %s", wanted);
    if (strchr(text, ';') || strstr(text, " #") || strstr(text, "\t#") || strstr(text, " //"))
        cure = "a comment after a value starts with a space and ;";
    else if (has_comma_in_number(text) && !strchr(text, '('))
        cure = "a number has no comma in it: write decimals with a point (0.5), and thousands "
               "without a mark (1000)";
    cure = suggestion_advice(suggestion, "%s", cure);
    return fail_input(error, "\"%.60s\" is not %s%s%s", text, wanted, *cure ? "; " : "", cure);
}

bool fail_value(struct error *error, const char *text, const char *wanted)
{
    return fail_word(error, &(struct suggestion){.typed = text}, wanted);
}

bool is_word(const char *text, const char *word)
{
    return scan_word(&text, word) && scan_end(&text);
}

bool parse_text(const char *text, void *value, struct error *error)
{
    (void)error;
    *(const char **)value = text;
    return true;
}

bool parse_file_name(const char *text, void *value, struct error *error)
{
    return *text ? parse_text(text, value, error) : fail_value(error, text, "the name of a file");
}

bool parse_choice(const char *text, const char *const *words, int *index, struct error *error)
{
    struct suggestion suggestion = {.typed = text};
    for (int i = 0; words[i]; i++) {
        if (is_word(text, words[i])) {
            *index = i;
            return true;
        }
        suggestion_offer(&suggestion, words[i]);
    }
    char wanted[256];
    snprintf(wanted, sizeof wanted, "one of %.240s", suggestion.offered);
    return fail_word(error, &suggestion, wanted);
}

bool parse_switch(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {"off", "on", "no", "yes", "false", "true", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (is_word(text, words[i])) {
            *(bool *)value = i % 2;
            return true;
        }
    }
    return fail_value(error, text, "on or off");
}

bool parse_hud(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {
        [HUD_LAG] = "lag", [HUD_TIME] = "time", [HUD_OFF] = "off", NULL};
    bool on;
    if (!parse_switch(text, &on, error))
        return parse_choice(text, words, value, error);
    *(int *)value = on ? HUD_LAG : HUD_OFF;
    return true;
}

bool parse_integer(const char *text, int64_t low, int64_t high, int64_t *value, struct error *error)
{
    const char *at = text;
    bool whole = scan_integer(&at, value) && scan_end(&at);
    if (whole && *value > high)
        return fail_input(error, "%.60s is over the limit of %" PRId64, text, high);
    if (whole && *value >= low)
        return true;
    char wanted[80];
    snprintf(wanted, sizeof wanted, "a whole number from %" PRId64 " to %" PRId64, low, high);
    return fail_value(error, text, wanted);
}

bool parse_int(const char *text, int low, int high, int *value, struct error *error)
{
    int64_t wide;
    if (!parse_integer(text, low, high, &wide, error))
        return false;
    *value = wide;
    return true;
}

bool parse_count(const char *text, void *value, struct error *error)
{
    return parse_int(text, 0, MAX_SPRITES, value, error);
}

bool parse_decimal(const char *text, void *value, struct error *error)
{
    int64_t *number = value;
    return (!strchr(text, ',') && decimal_parse(text, number) && *number >= -DECIMAL_MAX &&
            *number <= DECIMAL_MAX) ||
           fail_value(error, text, "a number such as 5 or -0.25, with up to 12 digits");
}

bool parse_seed(const char *text, void *value, struct error *error)
{
    char *end;
    errno = 0;
    struct seed seed = {true, strtoull(text, &end, 10)};
    if (!isdigit((unsigned char)*text) || *end || errno)
        return fail_value(error, text, "a whole number from 0 to 18446744073709551615");
    *(struct seed *)value = seed;
    return true;
}

bool parse_size(const char *text, void *value, struct error *error)
{
    const char *at = text;
    int64_t width, height;
    bool valid = scan_integer(&at, &width) && scan_times(&at) && scan_integer(&at, &height);
    scan_word(&at, "px");
    if (!valid || !scan_end(&at) || width < 1 || height < 1)
        return fail_value(error, text, "a size such as 600x400");
    if (width > MAX_SIDE || height > MAX_SIDE)
        return fail_input(error, "%.60s is over the limit of %d pixels a side", text, MAX_SIDE);
    *(struct size *)value = (struct size){width, height};
    return true;
}

bool parse_size_or_fill(const char *text, void *value, struct error *error)
{
    if (!is_word(text, "fill"))
        return parse_size(text, value, error);
    *(struct size *)value = SIZE_FILL;
    return true;
}

bool parse_fit(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {
        [FIT_CONTAIN] = "contain", [FIT_COVER] = "cover",   [FIT_STRETCH] = "stretch",
        [FIT_INTEGER] = "integer", [FIT_CENTER] = "center", NULL};
    return parse_choice(is_word(text, "centre") ? "center" : text, words, value, error);
}

bool parse_box_fit(const char *text, void *value, struct error *error)
{
    return parse_fit(is_word(text, "crop") ? "cover" : text, value, error) ||
           fail_value(error, text, "contain, cover, crop, stretch, integer or center");
}

bool parse_filter(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {
        [FILTER_SMOOTH] = "smooth", [FILTER_NEAREST] = "nearest", NULL};
    return parse_choice(text, words, value, error);
}

static const struct {
    const char *name;
    flicks length;
} time_units[] = {
    {"ms", FLICKS_PER_MS},
    {"s", FLICKS_PER_SECOND},
    {"min", 60 * FLICKS_PER_SECOND},
    {"h", 3600 * FLICKS_PER_SECOND},
    {"d", 86400 * FLICKS_PER_SECOND},
};

bool parse_exact_time(const char *text, void *value, struct error *error)
{
    const char *at = text;
    struct ratio number;
    flicks unit = 0;
    if (scan_number(&at, &number) && number.num >= 0) {
        if (scan_end(&at) && number.num != 0)
            return fail_input(error, "the time %.60s has no unit; write %.60sms or %.60ss", text,
                              text, text);
        unit = scan_end(&at);
        for (size_t i = 0; i < COUNT_OF(time_units); i++)
            if (is_word(at, time_units[i].name))
                unit = time_units[i].length;
    }
    if (!unit)
        return fail_value(error, text, "a time such as 250ms, 0.5s, 1/30s, 5min, 2h or 1d");

    flicks whole = mul_div_floor(number.num, unit, number.den);
    if (whole > LONGEST_TIME)
        return fail_input(error, "%.60s is over the limit of 36500d", text);
    struct ratio time = ratio_of(unit, number.den);
    if (__builtin_mul_overflow(time.num, number.num, &time.num))
        time = (struct ratio){whole, 1};
    *(struct ratio *)value = time;
    return true;
}

bool parse_interval(const char *text, void *value, struct error *error)
{
    const struct ratio *time = value;
    return parse_exact_time(text, value, error) &&
           (time->num >= time->den || fail_value(error, text, "a time above 0, such as 100ms"));
}

bool parse_time(const char *text, void *value, struct error *error)
{
    struct ratio time = {0, 1};
    if (!parse_exact_time(text, &time, error))
        return false;
    *(flicks *)value = time.num / time.den;
    return true;
}

bool parse_rate(const char *text, void *value, struct error *error)
{
    const char *at = text;
    struct ratio rate;
    bool valid = scan_number(&at, &rate);
    if (!scan_word(&at, "Hz"))
        scan_word(&at, "fps");
    if (!valid || !scan_end(&at) || rate.num > 1000 * rate.den || rate.num <= 0 ||
        rate.num * 100 < rate.den)
        return fail_value(error, text, "a rate from 0.01 to 1000, such as 30 or 59.94");
    /* Rounding to six decimals keeps products with a rate within 64 bits. */
    if (rate.den > 1000000)
        rate = ratio_of(mul_div_round(rate.num, 1000000, rate.den), 1000000);
    *(struct ratio *)value = rate;
    return true;
}

bool check_value_text(const char *text, struct error *error)
{
    for (const char *at = text; *at;)
        if (utf8_next(&at) < 0)
            return fail_input(error, "the text is not UTF-8; convert it to that encoding");
    return value_length_is_allowed(text) ||
           fail_input(error, "the text is over the limit of %d characters", MAX_VALUE_CHARACTERS);
}
