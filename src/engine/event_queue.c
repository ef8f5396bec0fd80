#include "engine/event_queue.h"

#include <stdlib.h>

bool event_queue_reserve(struct event_queue *queue, size_t count)
{
    if (!array_reserve(&queue->heap, count) || !array_reserve(&queue->places, count))
        return false;
    while (queue->places.count < count)
        queue->places.items[queue->places.count++] = 0;
    return true;
}

void event_queue_finish(struct event_queue *queue)
{
    free(queue->heap.items);
    free(queue->places.items);
}

static void put(struct event_queue *queue, size_t index, struct event appointment)
{
    queue->heap.items[index] = appointment;
    queue->places.items[appointment.id] = index + 1;
}

/* Fills the hole at `index` with an appointment, which rises or sinks to where it belongs. */
static void settle(struct event_queue *queue, size_t index, struct event appointment)
{
    const struct event *heap = queue->heap.items;
    while (index > 0 && event_before(appointment, heap[(index - 1) / 2])) {
        put(queue, index, heap[(index - 1) / 2]);
        index = (index - 1) / 2;
    }
    for (size_t child; (child = 2 * index + 1) < queue->heap.count; index = child) {
        if (child + 1 < queue->heap.count && event_before(heap[child + 1], heap[child]))
            child++;
        if (!event_before(heap[child], appointment))
            break;
        put(queue, index, heap[child]);
    }
    put(queue, index, appointment);
}

void event_queue_set(struct event_queue *queue, uint32_t id, flicks due)
{
    size_t place = queue->places.items[id];
    if (due != NEVER) {
        settle(queue, place ? place - 1 : queue->heap.count++, (struct event){due, id});
    } else if (place) {
        queue->places.items[id] = 0;
        if (place - 1 < --queue->heap.count)
            settle(queue, place - 1, queue->heap.items[queue->heap.count]);
    }
}

flicks event_queue_due(const struct event_queue *queue, uint32_t id)
{
    size_t place = queue->places.items[id];
    return place ? queue->heap.items[place - 1].due : NEVER;
}

struct event event_queue_first(const struct event_queue *queue)
{
    return queue->heap.count ? queue->heap.items[0] : (struct event){NEVER, 0};
}
