/* Seeded random numbers, the same on every machine (the SplitMix64 generator). */
#pragma once

#include <stdint.h>

/* Any state is a good seed. */
struct random {
    uint64_t state;
};

/* Mixes a value so that every input bit affects every output bit. */
static inline uint64_t mix_bits(uint64_t value)
{
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

static inline uint64_t random_next(struct random *random)
{
    return mix_bits(random->state += 0x9e3779b97f4a7c15);
}

/* From low to high, both included. */
static inline int64_t random_between(struct random *random, int64_t low, int64_t high)
{
    return low + (int64_t)(random_next(random) % (uint64_t)(high - low + 1));
}
