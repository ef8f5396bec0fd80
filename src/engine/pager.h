/* Which of some pages is shown at a time. The page is computed from the time, and not stepped. */
#pragma once

#include "base/flicks.h"
#include "base/integer.h"

struct pager {
    flicks page_time;    /* or NEVER */
    uint32_t count;      /* at least 1 */
    uint32_t start_page; /* from 0 */
    flicks start_time;   /* at which `start_page` came */
};

static inline uint32_t pager_page(const struct pager *pager, flicks time)
{
    return (pager->start_page + (time - pager->start_time) / pager->page_time) % pager->count;
}

/* When the present page came. A single page comes again after each `page_time`. */
static inline flicks pager_last_turn(const struct pager *pager, flicks time)
{
    return time - (time - pager->start_time) % pager->page_time;
}

static inline flicks pager_next_turn(const struct pager *pager, flicks time)
{
    return pager->count > 1 ? add_saturated(pager_last_turn(pager, time), pager->page_time) : NEVER;
}

/* Keeps the page, or the last one that is left, and the time of the next turn. */
static inline void pager_set_count(struct pager *pager, uint32_t count, flicks time)
{
    pager->start_page = min64(pager_page(pager, time), count - 1);
    pager->start_time = pager_last_turn(pager, time);
    pager->count = count;
}

/* Goes to the next page or the one before, which then stays for its whole time. */
static inline void pager_step(struct pager *pager, int direction, flicks time)
{
    pager->start_page = floor_mod((int64_t)pager_page(pager, time) + direction, pager->count);
    pager->start_time = time;
}
