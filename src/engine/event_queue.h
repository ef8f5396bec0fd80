/* A binary heap of due times, with at most one for each id. In a tie the lower id comes first. */
#pragma once

#include "base/array.h"
#include "base/flicks.h"

struct event {
    flicks due;
    uint32_t id;
};

/* All zeros is an empty queue. */
struct event_queue {
    ARRAY(struct event) heap;
    ARRAY(uint32_t) slots; /* for each id, its index in the heap plus one, or 0 */
};

/* Makes room for the ids below `count`. */
bool event_queue_reserve(struct event_queue *queue, size_t count);
void event_queue_finish(struct event_queue *queue);

/* Adds or moves the id's event. NEVER removes it. */
void event_queue_set(struct event_queue *queue, uint32_t id, flicks due);
flicks event_queue_due(const struct event_queue *queue, uint32_t id);

/* The earliest event. Its time is NEVER if the queue is empty. */
struct event event_queue_first(const struct event_queue *queue);

static inline bool event_before(struct event a, struct event b)
{
    return a.due < b.due || (a.due == b.due && a.id < b.id);
}
