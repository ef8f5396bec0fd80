#include "base/zone_rule.h"

#include <stdlib.h>
#include <string.h>

#include "base/integer.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

/* A player that starts in LAST_YEAR may play for a century. */
#define LAST_TABLE_YEAR (LAST_YEAR + 101)

static bool take(const char **text, char character)
{
    if (**text != character)
        return false;
    ++*text;
    return true;
}

static bool take_number(const char **text, int low, int high, int *value)
{
    size_t length = strspn(*text, DIGITS);
    if (length < 1 || length > 3)
        return false;
    *value = strtol(*text, NULL, 10);
    *text += length;
    return *value >= low && *value <= high;
}

/* [+-]hours[:minutes[:seconds]] */
static bool take_time(const char **text, int max_hours, int32_t *time)
{
    int sign = !take(text, '+') && take(text, '-') ? -1 : 1;
    int hours, minutes = 0, seconds = 0;
    if (!take_number(text, 0, max_hours, &hours) ||
        (take(text, ':') && !take_number(text, 0, 59, &minutes)) ||
        (take(text, ':') && !take_number(text, 0, 59, &seconds)))
        return false;
    *time = sign * (hours * 3600 + minutes * 60 + seconds);
    return true;
}

static bool take_abbreviation(const char **text, struct zone_period *period)
{
    bool is_quoted = take(text, '<');
    size_t length = strspn(*text, is_quoted ? LETTERS DIGITS "+-" : LETTERS);
    if (length < 3 || length >= sizeof period->abbreviation)
        return false;
    memcpy(period->abbreviation, *text, length);
    *text += length;
    return !is_quoted || take(text, '>');
}

/* The string gives the time that a zone is behind UTC. */
static bool take_offset(const char **text, struct zone_period *period)
{
    int32_t behind;
    if (!take_time(text, 24, &behind))
        return false;
    period->offset = -behind;
    return true;
}

static bool take_day(const char **text, struct zone_change *change)
{
    if (take(text, 'J')) {
        change->form = 'J';
        return take_number(text, 1, 365, &change->day);
    }
    if (!take(text, 'M'))
        return take_number(text, 0, 365, &change->day);
    change->form = 'M';
    return take_number(text, 1, 12, &change->month) && take(text, '.') &&
           take_number(text, 1, 5, &change->week) && take(text, '.') &&
           take_number(text, 0, 6, &change->day);
}

static bool take_change(const char **text, struct zone_change *change)
{
    change->time = 2 * SECONDS_PER_HOUR;
    return take(text, ',') && take_day(text, change) &&
           (!take(text, '/') || take_time(text, 167, &change->time));
}

bool zone_rule_parse(const char *text, struct zone_rule *rule)
{
    *rule = (struct zone_rule){0};
    if (!take_abbreviation(&text, &rule->standard) || !take_offset(&text, &rule->standard))
        return false;
    if (!*text)
        return true;
    rule->has_daylight = true;
    rule->daylight.offset = rule->standard.offset + SECONDS_PER_HOUR;
    if (!take_abbreviation(&text, &rule->daylight) ||
        (*text && *text != ',' && !take_offset(&text, &rule->daylight)))
        return false;
    if (!*text)
        text = ",M3.2.0,M11.1.0"; /* as in glibc, the dates of the United States */
    return take_change(&text, &rule->to_daylight) && take_change(&text, &rule->to_standard) &&
           !*text;
}

static int64_t day_of_change(const struct zone_change *change, int year)
{
    if (change->form == 'J') /* 29 February is not counted, so day 60 is 1 March */
        return day_of_date(change->day < 60 ? (struct date){year, 1, change->day}
                                            : (struct date){year, 3, change->day - 59});
    if (change->form != 'M')
        return day_of_date((struct date){year, 1, change->day + 1});
    int64_t first = day_of_date((struct date){year, change->month, 1});
    int64_t days = floor_mod(change->day - weekday_of_day(first), 7) + 7 * (change->week - 1);
    return first + (days < days_in_month(year, change->month) ? days : days - 7);
}

static struct zone_period period_in(const struct zone_rule *rule, int year, bool is_daylight)
{
    const struct zone_change *change = is_daylight ? &rule->to_daylight : &rule->to_standard;
    struct zone_period period = is_daylight ? rule->daylight : rule->standard;
    period.start = day_of_change(change, year) * SECONDS_PER_DAY + change->time -
                   (is_daylight ? rule->standard : rule->daylight).offset;
    return period;
}

/* A period replaces one with the same start, which is how a rule says "daylight all year". */
static bool add_period(struct zone *zone, struct zone_period period)
{
    struct zone_period *last = &zone->periods.items[zone->periods.count - 1];
    if (period.start > last->start)
        return array_push(&zone->periods, period);
    if (period.start == last->start)
        *last = period;
    return true;
}

bool zone_rule_extend(const struct zone_rule *rule, struct zone *zone)
{
    struct zone_period first = rule->standard;
    first.start = INT64_MIN;
    if (zone->periods.count == 0 && !array_push(&zone->periods, first))
        return false;
    for (int year = FIRST_YEAR - 1; rule->has_daylight && year <= LAST_TABLE_YEAR; year++) {
        struct zone_period daylight = period_in(rule, year, true);
        struct zone_period standard = period_in(rule, year, false);
        bool is_northern = daylight.start < standard.start;
        if (!add_period(zone, is_northern ? daylight : standard) ||
            !add_period(zone, is_northern ? standard : daylight))
            return false;
    }
    return true;
}
