#include "engine/timetable.h"

#include "base/integer.h"

#define SEARCH_SECONDS (370 * SECONDS_PER_DAY)

static bool ranges_hold(const struct range_list *ranges, int64_t value)
{
    for (int i = 0; i < ranges->count; i++)
        if (value >= ranges->items[i].start && value < ranges->items[i].end)
            return true;
    return false;
}

static bool includes_day(const struct timetable *timetable, int64_t day)
{
    return timetable->weekdays & 1u << weekday_of_day(day) &&
           (timetable->dates.count == 0 || ranges_hold(&timetable->dates, day));
}

bool timetable_has_a_day(const struct timetable *timetable)
{
    for (int i = 0; i < timetable->dates.count; i++)
        for (int64_t day = timetable->dates.items[i].start; day < timetable->dates.items[i].end;
             day++)
            if (includes_day(timetable, day))
                return true;
    return timetable->dates.count == 0;
}

bool timetable_holds(const struct timetable *timetable, int64_t unix_time)
{
    const struct range_list *times = &timetable->times;
    int64_t local_time = zone_local_time(timetable->zone, unix_time);
    int64_t day = floor_div(local_time, SECONDS_PER_DAY);
    int64_t second = floor_mod(local_time, SECONDS_PER_DAY);
    return (includes_day(timetable, day) && (times->count == 0 || ranges_hold(times, second))) ||
           (includes_day(timetable, day - 1) && ranges_hold(times, second + SECONDS_PER_DAY));
}

/* The next local time that is midnight or an edge of a range. */
static int64_t next_edge(const struct range_list *times, int64_t local_time)
{
    int64_t wait = SECONDS_PER_DAY - floor_mod(local_time, SECONDS_PER_DAY);
    for (int i = 0; i < times->count; i++) {
        wait = min64(wait, floor_mod(times->items[i].start - local_time - 1, SECONDS_PER_DAY) + 1);
        wait = min64(wait, floor_mod(times->items[i].end - local_time - 1, SECONDS_PER_DAY) + 1);
    }
    return local_time + wait;
}

int64_t timetable_next_change(const struct timetable *timetable, int64_t unix_time)
{
    const struct zone *zone = timetable->zone;
    bool holds = timetable_holds(timetable, unix_time);
    int64_t at = unix_time;
    do
        at = zone_next_stop(zone, at, next_edge(&timetable->times, zone_local_time(zone, at)));
    while (timetable_holds(timetable, at) == holds && at < unix_time + SEARCH_SECONDS);
    return at;
}
