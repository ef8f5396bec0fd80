/* A POSIX TZ string, such as CET-1CEST,M3.5.0,M10.5.0/3. A zone's file also ends with one. */
#pragma once

#include "base/zone.h"

/* When in each year the clocks change. */
struct zone_change {
    char form; /* 'M' for Mmonth.week.day, 'J' for Jday, or 0 for a day from 0 */
    int month, week, day;
    int32_t time; /* seconds after that day's midnight, by the clocks before the change */
};

struct zone_rule {
    struct zone_period standard, daylight; /* without their starts */
    bool has_daylight;
    struct zone_change to_daylight, to_standard;
};

bool zone_rule_parse(const char *text, struct zone_rule *rule);

/* Adds the periods that follow the zone's last one, if it has any. False if memory ran out. */
bool zone_rule_extend(const struct zone_rule *rule, struct zone *zone);
