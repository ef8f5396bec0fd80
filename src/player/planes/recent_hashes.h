/* The last few hashes that were added. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define RECENT_HASHES 12

/* All zeros is empty. */
struct recent_hashes {
    uint64_t items[RECENT_HASHES];
    int next;
};

/* Looks among the newest `count`, which is at most RECENT_HASHES. */
static inline bool recent_hashes_has(const struct recent_hashes *recent, int count, uint64_t hash)
{
    for (int age = 1; age <= count; age++)
        if (recent->items[(recent->next + RECENT_HASHES - age) % RECENT_HASHES] == hash)
            return true;
    return false;
}

static inline void recent_hashes_add(struct recent_hashes *recent, uint64_t hash)
{
    recent->items[recent->next] = hash;
    recent->next = (recent->next + 1) % RECENT_HASHES;
}
