#include "engine/agenda.h"

#include <stdlib.h>

bool agenda_reserve(struct agenda *agenda, size_t count)
{
    if (!array_reserve(&agenda->heap, count) || !array_reserve(&agenda->places, count))
        return false;
    while (agenda->places.count < count)
        agenda->places.items[agenda->places.count++] = 0;
    return true;
}

void agenda_finish(struct agenda *agenda)
{
    free(agenda->heap.items);
    free(agenda->places.items);
}

static void put(struct agenda *agenda, size_t index, struct appointment appointment)
{
    agenda->heap.items[index] = appointment;
    agenda->places.items[appointment.id] = index + 1;
}

/* Fills the hole at `index` with an appointment, which rises or sinks to where it belongs. */
static void settle(struct agenda *agenda, size_t index, struct appointment appointment)
{
    const struct appointment *heap = agenda->heap.items;
    while (index > 0 && appointment_before(appointment, heap[(index - 1) / 2])) {
        put(agenda, index, heap[(index - 1) / 2]);
        index = (index - 1) / 2;
    }
    for (size_t child; (child = 2 * index + 1) < agenda->heap.count; index = child) {
        if (child + 1 < agenda->heap.count && appointment_before(heap[child + 1], heap[child]))
            child++;
        if (!appointment_before(heap[child], appointment))
            break;
        put(agenda, index, heap[child]);
    }
    put(agenda, index, appointment);
}

void agenda_set(struct agenda *agenda, uint32_t id, flicks due)
{
    size_t place = agenda->places.items[id];
    if (due != NEVER) {
        settle(agenda, place ? place - 1 : agenda->heap.count++, (struct appointment){due, id});
    } else if (place) {
        agenda->places.items[id] = 0;
        if (place - 1 < --agenda->heap.count)
            settle(agenda, place - 1, agenda->heap.items[agenda->heap.count]);
    }
}

flicks agenda_due(const struct agenda *agenda, uint32_t id)
{
    size_t place = agenda->places.items[id];
    return place ? agenda->heap.items[place - 1].due : NEVER;
}

struct appointment agenda_first(const struct agenda *agenda)
{
    return agenda->heap.count ? agenda->heap.items[0] : (struct appointment){NEVER, 0};
}
