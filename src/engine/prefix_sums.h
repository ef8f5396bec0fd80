/* A Fenwick tree: a list of counts, with the sum of its first entries in logarithmic time. */
#pragma once

#include <stdint.h>

#include "base/array.h"

/* All zeros is an empty list. */
struct prefix_sums {
    ARRAY(uint32_t) nodes;
};

bool prefix_sums_reserve(struct prefix_sums *sums, size_t count);
void prefix_sums_finish(struct prefix_sums *sums);

/* Drops entries from the end, or appends entries of 0. The room must be reserved. */
void prefix_sums_resize(struct prefix_sums *sums, size_t count);

void prefix_sums_increment(struct prefix_sums *sums, size_t index);

/* The sum of the entries before `index`. */
uint32_t prefix_sums_before(const struct prefix_sums *sums, size_t index);
