#include "base/zone.h"

#include <stdlib.h>

#include "base/integer.h"

const struct zone_period *zone_period_at(const struct zone *zone, int64_t unix_time)
{
    size_t low = 0, high = zone->periods.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (zone->periods.items[middle].start <= unix_time)
            low = middle;
        else
            high = middle;
    }
    return &zone->periods.items[low];
}

static int64_t period_end(const struct zone *zone, const struct zone_period *period)
{
    return period + 1 < zone->periods.items + zone->periods.count ? period[1].start : INT64_MAX;
}

int64_t zone_next_stop(const struct zone *zone, int64_t unix_time, int64_t local_time)
{
    const struct zone_period *period = zone_period_at(zone, unix_time);
    return min64(local_time - period->offset, period_end(zone, period));
}

int64_t zone_local_time(const struct zone *zone, int64_t unix_time)
{
    return unix_time + zone_period_at(zone, unix_time)->offset;
}

int64_t zone_unix_time(const struct zone *zone, int64_t local_time)
{
    const struct zone_period *period = zone_period_at(zone, local_time - 2 * SECONDS_PER_DAY);
    while (local_time - period->offset >= period_end(zone, period))
        period++;
    return max64(local_time - period->offset, period->start);
}

void zone_finish(struct zone *zone)
{
    free(zone->periods.items);
    *zone = (struct zone){0};
}
