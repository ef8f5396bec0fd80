/* The days and hours of a schedule. Whether it holds depends only on what the zone's clocks show.
 */
#pragma once

#include "base/zone.h"

#define MAX_RANGES 64
#define EVERY_WEEKDAY 0x7f

/* Each range includes its start, and not its end. With no ranges, there is no limit. */
struct range_list {
    struct range {
        int32_t start, end;
    } items[MAX_RANGES];
    int count;
};

struct timetable {
    const struct zone *zone;
    unsigned weekdays;       /* bit 0 is Sunday */
    struct range_list dates; /* in days since 1970 */
    struct range_list times; /* in seconds after midnight; an end may be in the next day */
};

/* False if none of its dates is on one of its weekdays. */
bool timetable_has_a_day(const struct timetable *timetable);

bool timetable_holds(const struct timetable *timetable, int64_t unix_time);

/*
 * The Unix time at which timetable_holds() next changes. If that is over a year away, it is an
 * earlier time at which to ask again.
 */
int64_t timetable_next_change(const struct timetable *timetable, int64_t unix_time);
