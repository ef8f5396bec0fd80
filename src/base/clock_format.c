#include "base/clock_format.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/integer.h"

/* With steps of a day, this finds the change of a year. */
#define MAX_STEPS 400
#define MAX_WIDTH 99

#define CLOCK_LETTERS "aAbBcCdDeFgGhHIjklmMnpPrRsStTuUVwWxXyYzZ%"
#define COUNTDOWN_LETTERS "dHMSTRnt%"

/* Such as %-d: a percent sign, flags, a width, E or O, and a letter. */
struct conversion {
    const char *start, *end;
    char padding; /* the flag '-', '_' or '0'; or 0 */
    long width;
    char letter; /* 0 if the text ends first */
};

static bool find_conversion(const char *text, struct conversion *conversion)
{
    const char *at = strchr(text, '%');
    if (!at)
        return false;
    *conversion = (struct conversion){.start = at++};
    for (; *at && strchr("-_0^#", *at); at++)
        if (strchr("-_0", *at))
            conversion->padding = *at;
    for (; *at >= '0' && *at <= '9'; at++)
        conversion->width = min64(conversion->width * 10 + (*at - '0'), MAX_WIDTH + 1);
    at += *at == 'E' || *at == 'O';
    conversion->letter = *at;
    conversion->end = at + (*at != '\0');
    return true;
}

static bool has_letter(const struct clock_format *format, const char *letters)
{
    for (struct conversion each = {.end = format->text}; find_conversion(each.end, &each);)
        if (strchr(letters, each.letter))
            return true;
    return false;
}

bool clock_format_check(const struct clock_format *format, struct error *error)
{
    for (struct conversion each = {.end = format->text}; find_conversion(each.end, &each);) {
        int length = each.end - each.start;
        if (!each.letter || !strchr(CLOCK_LETTERS, each.letter) || each.width > MAX_WIDTH ||
            length > 8)
            return fail_input(error,
                              "\"%.*s\" stands for no part of a time; give one such as %%H, %%M, "
                              "%%S, %%A, %%d, %%B or %%Y, or %%%% for a percent sign",
                              length, each.start);
        if (format->counts_down && !strchr(COUNTDOWN_LETTERS, each.letter))
            return fail_input(error, "a countdown has no \"%.*s\"; give %%d, %%H, %%M or %%S",
                              length, each.start);
    }
    return true;
}

/* The seconds in the smallest part of the time that the text shows, or 0 if it shows none. */
static int64_t smallest_unit(const struct clock_format *format)
{
    return has_letter(format, "crsSTX")                     ? 1
           : has_letter(format, "MR")                       ? SECONDS_PER_MINUTE
           : has_letter(format, "HIklpP")                   ? SECONDS_PER_HOUR
           : has_letter(format, "aAbBCdDeFgGhjmuUVwWxyYzZ") ? SECONDS_PER_DAY
                                                            : 0;
}

bool clock_format_has_time(const struct clock_format *format)
{
    return smallest_unit(format) > 0;
}

bool clock_format_has_names(const struct clock_format *format)
{
    return has_letter(format, "aAbBchpPrxX") || strstr(format->text, "%E") ||
           strstr(format->text, "%O");
}

/* Room for any one conversion. */
#define PART_BYTES 512

static void write_time_part(const struct clock_format *format, const struct conversion *conversion,
                            int64_t unix_time, char part[PART_BYTES])
{
    const struct zone_period *period = zone_period_at(format->zone, unix_time);
    int64_t day = floor_div(unix_time + period->offset, SECONDS_PER_DAY);
    int second = floor_mod(unix_time + period->offset, SECONDS_PER_DAY);
    struct date date = date_of_day(day);
    const struct tm fields = {
        .tm_year = date.year - 1900,
        .tm_mon = date.month - 1,
        .tm_mday = date.day,
        .tm_wday = weekday_of_day(day),
        .tm_yday = day - day_of_date((struct date){date.year, 1, 1}),
        .tm_hour = second / 3600,
        .tm_min = second / 60 % 60,
        .tm_sec = second % 60,
        .tm_gmtoff = period->offset,
        .tm_zone = period->abbreviation,
    };
    char alone[16];
    snprintf(alone, sizeof alone, "%.*s", (int)(conversion->end - conversion->start),
             conversion->start);
    /* For these two, libc would look at the zone of the process. */
    if (conversion->letter == 's')
        snprintf(part, PART_BYTES, "%" PRId64, unix_time);
    else if (conversion->letter == 'Z')
        snprintf(part, PART_BYTES, "%s", period->abbreviation);
    else if (strftime_l(part, PART_BYTES, alone, &fields, format->locale) == 0)
        *part = '\0';
}

/* A unit that the format lacks is counted in the next one, so %H without %d may be over 23. */
static int64_t countdown_value(const struct clock_format *format, char letter, int64_t seconds)
{
    static const struct {
        const char *letters;
        int64_t seconds;
    } units[] = {
        {"d", SECONDS_PER_DAY}, {"HRT", SECONDS_PER_HOUR}, {"MRT", SECONDS_PER_MINUTE}, {"ST", 1}};
    size_t i = 0;
    for (; i + 1 < COUNT_OF(units) && units[i].letters[0] != letter; i++)
        if (has_letter(format, units[i].letters))
            seconds %= units[i].seconds;
    return seconds / units[i].seconds;
}

static void write_countdown_part(const struct clock_format *format,
                                 const struct conversion *conversion, int64_t unix_time,
                                 char part[PART_BYTES])
{
    int64_t left = max64(format->until - unix_time, 0);
    char letter = conversion->letter, padding = conversion->padding;
    if (letter == 'R' || letter == 'T') {
        snprintf(part, PART_BYTES, letter == 'R' ? "%02" PRId64 ":%02d" : "%02" PRId64 ":%02d:%02d",
                 countdown_value(format, 'H', left), (int)(left / 60 % 60), (int)(left % 60));
    } else if (strchr("dHMS", letter)) {
        int usual_width = letter == 'd' && !padding ? 1 : 2;
        int width = padding == '-' ? 1 : conversion->width ? conversion->width : usual_width;
        snprintf(part, PART_BYTES, padding == '_' ? "%*" PRId64 : "%0*" PRId64, width,
                 countdown_value(format, letter, left));
    } else {
        write_time_part(format, conversion, unix_time, part);
    }
}

static bool append(char text[CLOCK_TEXT_BYTES], const char *part, size_t length)
{
    size_t used = strlen(text);
    if (used + length >= CLOCK_TEXT_BYTES)
        return false;
    memcpy(text + used, part, length);
    text[used + length] = '\0';
    return true;
}

bool clock_format_write(const struct clock_format *format, int64_t unix_time,
                        char text[CLOCK_TEXT_BYTES])
{
    const char *rest = format->text;
    *text = '\0';
    for (struct conversion each; find_conversion(rest, &each); rest = each.end) {
        char part[PART_BYTES];
        (format->counts_down ? write_countdown_part : write_time_part)(format, &each, unix_time,
                                                                       part);
        if (!append(text, rest, each.start - rest) || !append(text, part, strlen(part)))
            return false;
    }
    return append(text, rest, strlen(rest));
}

static int64_t next_countdown_change(const struct clock_format *format, int64_t unix_time,
                                     int64_t unit)
{
    int64_t left = format->until - unix_time;
    return left < unit ? INT64_MAX : unix_time + left % unit + 1;
}

int64_t clock_format_next_change(const struct clock_format *format, int64_t unix_time)
{
    int64_t unit = smallest_unit(format);
    if (unit == 0)
        return INT64_MAX;
    if (format->counts_down)
        return next_countdown_change(format, unix_time, unit);
    char present[CLOCK_TEXT_BYTES], later[CLOCK_TEXT_BYTES];
    clock_format_write(format, unix_time, present);
    for (int step = 0; step < MAX_STEPS; step++) {
        int64_t local_time = zone_local_time(format->zone, unix_time);
        unix_time =
            zone_next_stop(format->zone, unix_time, (floor_div(local_time, unit) + 1) * unit);
        clock_format_write(format, unix_time, later);
        if (strcmp(present, later) != 0)
            break;
    }
    return unix_time;
}
