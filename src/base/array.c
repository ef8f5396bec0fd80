#include "base/array.h"

#include <stdlib.h>
#include <string.h>

bool array_grow(void *items_pointer, size_t *capacity, size_t wanted, size_t item_bytes)
{
    if (wanted <= *capacity)
        return true;
    size_t grown = *capacity + *capacity / 2 + 4;
    size_t new_capacity = wanted > grown ? wanted : grown;

    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = reallocarray(items, new_capacity, item_bytes);
    if (!items)
        return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = new_capacity;
    return true;
}
