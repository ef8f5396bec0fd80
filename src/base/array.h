/* Arrays that grow. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* All zeros is an empty array, and free(array.items) releases it. */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

/* Grows the capacity to at least `wanted`. Returns false, with no change, if memory ran out. */
#define array_reserve(array, wanted)                                                               \
    array_grow(&(array)->items, &(array)->capacity, wanted, sizeof *(array)->items)

/* Appends an item. Returns false, with no change, if memory ran out. */
#define array_push(array, ...)                                                                     \
    (array_reserve(array, (array)->count + 1) &&                                                   \
     ((array)->items[(array)->count++] = __VA_ARGS__, true))

bool array_grow(void *items_pointer, size_t *capacity, size_t wanted, size_t item_bytes);
