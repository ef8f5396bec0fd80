#include "engine/event_queue.h"

#include <stdlib.h>

bool event_queue_reserve(struct event_queue *queue, size_t count)
{
    if (!array_reserve(&queue->heap, count) || !array_reserve(&queue->slots, count))
        return false;
    while (queue->slots.count < count)
        queue->slots.items[queue->slots.count++] = 0;
    return true;
}

void event_queue_finish(struct event_queue *queue)
{
    free(queue->heap.items);
    free(queue->slots.items);
}

static void put(struct event_queue *queue, size_t index, struct event event)
{
    queue->heap.items[index] = event;
    queue->slots.items[event.id] = index + 1;
}

/* Puts an event in the vacant slot at `index`, and moves it up or down to restore heap order. */
static void sift(struct event_queue *queue, size_t index, struct event event)
{
    const struct event *heap = queue->heap.items;
    while (index > 0 && event_before(event, heap[(index - 1) / 2])) {
        put(queue, index, heap[(index - 1) / 2]);
        index = (index - 1) / 2;
    }
    for (size_t child; (child = 2 * index + 1) < queue->heap.count; index = child) {
        if (child + 1 < queue->heap.count && event_before(heap[child + 1], heap[child]))
            child++;
        if (!event_before(heap[child], event))
            break;
        put(queue, index, heap[child]);
    }
    put(queue, index, event);
}

void event_queue_set(struct event_queue *queue, uint32_t id, flicks due)
{
    size_t slot = queue->slots.items[id];
    if (due != NEVER) {
        sift(queue, slot ? slot - 1 : queue->heap.count++, (struct event){due, id});
    } else if (slot) {
        queue->slots.items[id] = 0;
        if (slot - 1 < --queue->heap.count)
            sift(queue, slot - 1, queue->heap.items[queue->heap.count]);
    }
}

flicks event_queue_due(const struct event_queue *queue, uint32_t id)
{
    size_t slot = queue->slots.items[id];
    return slot ? queue->heap.items[slot - 1].due : NEVER;
}

struct event event_queue_first(const struct event_queue *queue)
{
    return queue->heap.count ? queue->heap.items[0] : (struct event){NEVER, 0};
}
