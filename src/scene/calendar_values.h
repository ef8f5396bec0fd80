/* Parsers for days, times of day and dates, as people type them. */
#pragma once

#include "engine/timetable.h"
#include "scene/values.h"

value_parser parse_weekdays;    /* unsigned, as in struct timetable */
value_parser parse_time_ranges; /* struct range_list, as in struct timetable */
value_parser parse_date_ranges; /* the same */
value_parser parse_date_time;   /* struct date_time */

/* Such as 2026-03-29 00:59:50, which may end with Z or an offset. All zeros is none. */
struct date_time {
    bool is_given;
    bool has_offset; /* `seconds` is a Unix time, not a local time */
    int64_t seconds;
    flicks fraction; /* of a second */
};

/* Flicks since 1970 in UTC. The zone is read only if the date has no offset. */
flicks date_time_resolve(struct date_time date_time, const struct zone *zone);
