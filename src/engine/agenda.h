/* Which of many numbered things is due first. Ties go to the lower number. */
#pragma once

#include "base/array.h"
#include "base/flicks.h"

struct appointment {
    flicks due;
    uint32_t id;
};

/* All zeros is an empty agenda. */
struct agenda {
    ARRAY(struct appointment) heap;
    ARRAY(uint32_t) places; /* for each id, its index in the heap plus one, or 0 */
};

/* Makes room for the ids below `count`. */
bool agenda_reserve(struct agenda *agenda, size_t count);
void agenda_finish(struct agenda *agenda);

/* NEVER cancels. */
void agenda_set(struct agenda *agenda, uint32_t id, flicks due);
flicks agenda_due(const struct agenda *agenda, uint32_t id);

/* Due NEVER if there is none. */
struct appointment agenda_first(const struct agenda *agenda);

static inline bool appointment_before(struct appointment a, struct appointment b)
{
    return a.due < b.due || (a.due == b.due && a.id < b.id);
}
