#include "engine/prefix_sums.h"

#include <stdlib.h>

/* Node i holds the sum of the entries from first_entry(i) to i. */
static size_t first_entry(size_t node)
{
    return node & (node + 1);
}

bool prefix_sums_reserve(struct prefix_sums *sums, size_t count)
{
    return array_reserve(&sums->nodes, count);
}

void prefix_sums_finish(struct prefix_sums *sums)
{
    free(sums->nodes.items);
}

void prefix_sums_resize(struct prefix_sums *sums, size_t count)
{
    for (size_t i = sums->nodes.count; i < count; i++)
        sums->nodes.items[i] =
            prefix_sums_before(sums, i) - prefix_sums_before(sums, first_entry(i));
    sums->nodes.count = count;
}

void prefix_sums_increment(struct prefix_sums *sums, size_t index)
{
    for (; index < sums->nodes.count; index |= index + 1)
        sums->nodes.items[index]++;
}

uint32_t prefix_sums_before(const struct prefix_sums *sums, size_t index)
{
    uint32_t sum = 0;
    for (; index > 0; index = first_entry(index - 1))
        sum += sums->nodes.items[index - 1];
    return sum;
}
