#include "engine/slide_order.h"

#include "base/random.h"

#define FEISTEL_STEPS 8

/*
 * A Feistel network shuffles the numbers that have 2 * half_bits bits. It is applied again while
 * the result is not below `count`.
 */
static uint32_t shuffle(uint64_t seed, int64_t round, uint32_t count, uint32_t value)
{
    uint64_t key = mix_bits(seed ^ mix_bits(round));
    int half_bits = 2;
    while (count > UINT64_C(1) << 2 * half_bits)
        half_bits++;
    uint32_t mask = (UINT32_C(1) << half_bits) - 1;
    do {
        for (uint64_t step = 0; step < FEISTEL_STEPS; step++) {
            uint32_t low = value & mask, high = value >> half_bits;
            value = low << half_bits | ((high ^ mix_bits(key + (step << 32) + low)) & mask);
        }
    } while (value >= count);
    return value;
}

uint32_t slide_order_random(uint64_t seed, int64_t round, uint32_t count, uint32_t position)
{
    if (count <= 2)
        return shuffle(seed, 0, count, position);
    /* To avoid a repeat, the first two change places. That leaves the round's last as it is. */
    if (position < 2 &&
        shuffle(seed, round, count, 0) == shuffle(seed, round - 1, count, count - 1))
        position = 1 - position;
    return shuffle(seed, round, count, position);
}
