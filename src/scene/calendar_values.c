#include "scene/calendar_values.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "scene/scan.h"

static bool scan_any(const char **text, const char *const *words)
{
    for (; *words; words++)
        if (scan_word(text, *words))
            return true;
    return false;
}

/* A hyphen, or what an editor makes of one. */
static bool scan_dash(const char **text)
{
    static const char *const dashes[] = {"--",     "-",      "\u2010", "\u2011", "\u2012",
                                         "\u2013", "\u2014", "\u2212", NULL};
    return scan_any(text, dashes);
}

/* What stands between the two ends of a range. */
static bool scan_to(const char **text)
{
    static const char *const words[] = {"...", "..",    "\u2026",  "~",    "\u301c", "\uff5e",
                                        "to",  "until", "through", "thru", NULL};
    return scan_dash(text) || scan_any(text, words);
}

/* Skips what may stand between two items of a list. False at the end of the list. */
static bool scan_next_item(const char **text)
{
    static const char *const separators[] = {",", ";", "/", "&", "+", "and", NULL};
    while (scan_any(text, separators))
        continue;
    return !scan_end(text);
}

/* Returns how many digits it took, which is at most 9. */
static int scan_digits(const char **text, int *value)
{
    int count = 0;
    scan_word(text, "");
    for (*value = 0; count < 9 && isdigit((unsigned char)**text); count++)
        *value = *value * 10 + (*(*text)++ - '0');
    return count;
}

/* Days */

/* Two or more letters of a day's name, or its plural. */
static bool scan_weekday(const char **text, int *weekday)
{
    static const char *const names[] = {"sundays",   "mondays", "tuesdays", "wednesdays",
                                        "thursdays", "fridays", "saturdays"};
    size_t length = 0;
    scan_word(text, "");
    while (isalpha((unsigned char)(*text)[length]))
        length++;
    for (*weekday = 0; length >= 2 && *weekday < 7; ++*weekday) {
        if (strncasecmp(*text, names[*weekday], length) == 0) {
            *text += length;
            *text += (*text)[0] == '.' && (*text)[1] != '.';
            return true;
        }
    }
    return false;
}

static bool scan_weekdays(const char **text, unsigned *weekdays)
{
    static const struct {
        const char *name;
        unsigned weekdays;
    } groups[] = {
        {"weekdays", 0x3e},       {"weekends", 0x41},          {"weekend", 0x41},
        {"daily", EVERY_WEEKDAY}, {"everyday", EVERY_WEEKDAY}, {"every day", EVERY_WEEKDAY},
    };
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (scan_word(text, groups[i].name)) {
            *weekdays |= groups[i].weekdays;
            return true;
        }
    }
    int first, last;
    if (!scan_weekday(text, &first))
        return false;
    last = first;
    if (scan_to(text) && !scan_weekday(text, &last))
        return false;
    for (*weekdays |= 1u << first; first != last; *weekdays |= 1u << first)
        first = (first + 1) % 7;
    return true;
}

bool parse_weekdays(const char *text, void *value, struct error *error)
{
    const char *at = text;
    unsigned *weekdays = value;
    *weekdays = 0;
    do {
        if (!scan_weekdays(&at, weekdays))
            return fail_value(error, text, "a list of days in English, such as mon-fri, sun");
    } while (scan_next_item(&at));
    return true;
}

/* Times of day */

struct time_of_day {
    int32_t seconds; /* after midnight, up to 24:00 */
    bool is_pm;      /* it says so */
    bool may_be_pm;  /* an hour from 1 to 12 with no leading zero, am or pm */
};

/* Takes a mark and two digits, such as ":30". */
static bool scan_sixtieths(const char **text, const char *const *marks, int *value)
{
    const char *at = *text;
    int number;
    if (!scan_any(&at, marks) || scan_digits(&at, &number) != 2 || number > 59)
        return false;
    *value = number;
    *text = at;
    return true;
}

/* Such as 06:30, 6.30, 6h30, 0630, 06:30:15, 6, 6:30 pm or noon. */
static bool scan_time_of_day(const char **text, struct time_of_day *time)
{
    static const char *const marks[] = {":", ".", "h", "\uff1a", NULL};
    static const char *const colon[] = {":", NULL};
    static const char *const am[] = {"am", "a.m.", "\u202fam", NULL};
    static const char *const pm[] = {"pm", "p.m.", "\u202fpm", NULL};
    *time = (struct time_of_day){0};
    if (scan_word(text, "midnight"))
        return true;
    if (scan_word(text, "noon")) {
        time->seconds = 12 * SECONDS_PER_HOUR;
        return true;
    }
    int hour, minute = 0, second = 0;
    int digits = scan_digits(text, &hour);
    if (digits == 4) {
        minute = hour % 100;
        hour /= 100;
    } else if (digits < 1 || digits > 2 || hour > 24) {
        return false;
    } else if (scan_sixtieths(text, marks, &minute)) {
        scan_sixtieths(text, colon, &second);
    }
    scan_word(text, "h");
    time->is_pm = scan_any(text, pm);
    if (time->is_pm || scan_any(text, am)) {
        if (hour > 12)
            return false;
        hour = hour % 12 + (time->is_pm ? 12 : 0);
    } else {
        time->may_be_pm = hour >= 1 && hour <= 12 && digits == (hour < 10 ? 1 : 2);
    }
    time->seconds = hour * 3600 + minute * 60 + second;
    return minute < 60 && time->seconds <= SECONDS_PER_DAY;
}

/* 9-5 and 1-5pm would be 20 and 16 hours, which is hardly what was meant. */
static bool lacks_pm(struct time_of_day start, struct time_of_day end)
{
    if (end.is_pm)
        return start.may_be_pm && start.seconds + 12 * SECONDS_PER_HOUR < end.seconds;
    return end.may_be_pm && end.seconds < start.seconds && start.seconds < 13 * SECONDS_PER_HOUR;
}

static bool add_range(struct range_list *ranges, struct range range, struct error *error)
{
    if (ranges->count == MAX_RANGES)
        return fail_input(error, "there are over %d ranges; put the rest in another schedule",
                          MAX_RANGES);
    ranges->items[ranges->count++] = range;
    return true;
}

bool parse_time_ranges(const char *text, void *value, struct error *error)
{
    const char *at = text;
    do {
        struct time_of_day start, end;
        if (!scan_time_of_day(&at, &start) || !scan_to(&at) || !scan_time_of_day(&at, &end) ||
            start.seconds == SECONDS_PER_DAY)
            return fail_value(error, text, "a range of times such as 06:00-11:00");
        if (lacks_pm(start, end))
            return fail_input(error,
                              "\"%.60s\" may mean morning or afternoon; give am or pm with both "
                              "times, or write them as in 09:00-17:00",
                              text);
        if (start.seconds == end.seconds)
            return fail_input(
                error, "\"%.60s\" ends when it starts; for the whole day write 00:00-24:00", text);
        if (end.seconds < start.seconds)
            end.seconds += SECONDS_PER_DAY;
        if (!add_range(value, (struct range){start.seconds, end.seconds}, error))
            return false;
    } while (scan_next_item(&at));
    return true;
}

/* Dates */

static bool scan_date_mark(const char **text)
{
    return scan_dash(text) || scan_word(text, "/") || scan_word(text, ".");
}

/* `whole` and `wanted` are for the message. */
static bool read_date(const char **text, int32_t *day, const char *whole, const char *wanted,
                      struct error *error)
{
    struct date date;
    int year_digits = scan_digits(text, &date.year);
    if (year_digits == 0 || !scan_date_mark(text) || !scan_digits(text, &date.month))
        return fail_value(error, whole, wanted);
    if (year_digits != 4)
        return fail_input(error,
                          "\"%.60s\" does not start with the year, and countries differ in the "
                          "order of day and month; write year-month-day, as in 2026-12-24",
                          whole);
    if (!scan_date_mark(text) || !scan_digits(text, &date.day))
        return fail_value(error, whole, wanted);
    if (date.year < FIRST_YEAR || date.year > LAST_YEAR)
        return fail_input(error, "the year %d is out of range; give one from %d to %d", date.year,
                          FIRST_YEAR, LAST_YEAR);
    if (date.month < 1 || date.month > 12)
        return fail_input(error, "there is no month %d; write year-month-day, as in 2026-12-24",
                          date.month);
    if (date.day < 1 || date.day > days_in_month(date.year, date.month))
        return fail_input(error, "%d-%02d has no day %d; give one from 1 to %d", date.year,
                          date.month, date.day, days_in_month(date.year, date.month));
    *day = day_of_date(date);
    return true;
}

bool parse_date_ranges(const char *text, void *value, struct error *error)
{
    static const char wanted[] = "a date, or a range such as 2026-12-01..2026-12-24";
    const char *at = text;
    do {
        int32_t first = 0, last;
        if (!read_date(&at, &first, text, wanted, error))
            return false;
        last = first;
        if (scan_to(&at) && !read_date(&at, &last, text, wanted, error))
            return false;
        if (last < first)
            return fail_input(error, "\"%.60s\" ends before it starts; put the earlier date first",
                              text);
        if (!add_range(value, (struct range){first, last + 1}, error))
            return false;
    } while (scan_next_item(&at));
    return true;
}

static flicks scan_fraction(const char **text)
{
    int value, divisor = 1;
    if (!scan_word(text, "."))
        return 0;
    for (int digits = scan_digits(text, &value); digits > 0; digits--)
        divisor *= 10;
    return mul_div_floor(value, FLICKS_PER_SECOND, divisor);
}

/* Z, UTC, +02:00, -0330 or UTC+2, if there is one. False if it is cut short. */
static bool scan_offset(const char **text, struct date_time *date_time)
{
    static const char *const utc[] = {"Z", "UTC", "GMT", NULL};
    date_time->has_offset = scan_any(text, utc);
    int sign = scan_word(text, "+") ? 1 : scan_dash(text) ? -1 : 0;
    struct time_of_day offset = {0};
    if (sign && (!scan_time_of_day(text, &offset) || offset.seconds > 14 * SECONDS_PER_HOUR))
        return false;
    date_time->has_offset |= sign != 0;
    date_time->seconds -= (int64_t)sign * offset.seconds;
    return true;
}

bool parse_date_time(const char *text, void *value, struct error *error)
{
    static const char wanted[] = "a date and a time such as 2026-12-31 18:30";
    static const char *const separators[] = {"T", ",", "at", "_", NULL};
    struct date_time *date_time = value;
    struct time_of_day time = {0};
    const char *at = text;
    int32_t day = 0;
    if (!read_date(&at, &day, text, wanted, error))
        return false;
    if ((scan_any(&at, separators) || !scan_end(&at)) && !scan_time_of_day(&at, &time))
        return fail_value(error, text, wanted);
    *date_time = (struct date_time){
        .is_given = true,
        .seconds = day * SECONDS_PER_DAY + time.seconds,
        .fraction = scan_fraction(&at),
    };
    return (scan_offset(&at, date_time) && scan_end(&at)) || fail_value(error, text, wanted);
}

flicks date_time_resolve(struct date_time date_time, const struct zone *zone)
{
    int64_t unix_time =
        date_time.has_offset ? date_time.seconds : zone_unix_time(zone, date_time.seconds);
    return unix_time * FLICKS_PER_SECOND + date_time.fraction;
}
