/* A time zone as a plain table, which any thread may read. See calendar.h for the units. */
#pragma once

#include "base/array.h"
#include "base/calendar.h"

/* A time for which a zone's offset stays the same. It lasts until the next period's start. */
struct zone_period {
    int64_t start;  /* a Unix time; INT64_MIN for the first period */
    int32_t offset; /* seconds ahead of UTC */
    char abbreviation[12];
};

struct zone {
    ARRAY(struct zone_period) periods; /* in order; at least one */
};

const struct zone_period *zone_period_at(const struct zone *zone, int64_t unix_time);

/*
 * The first Unix time after this one at which the offset changes, or the zone's clocks reach
 * `local_time` without such a change.
 */
int64_t zone_next_stop(const struct zone *zone, int64_t unix_time, int64_t local_time);

int64_t zone_local_time(const struct zone *zone, int64_t unix_time);

/*
 * The first moment at which the zone's clocks show this time or a later one. So a time that is
 * repeated is its first pass, and one that is skipped is the end of the gap.
 */
int64_t zone_unix_time(const struct zone *zone, int64_t local_time);

void zone_finish(struct zone *zone);
