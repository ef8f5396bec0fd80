/* 64-bit hashes for detecting changes. */
#pragma once

#include "base/random.h"
#include "base/rect.h"

static inline uint64_t hash_add(uint64_t hash, uint64_t value)
{
    uint64_t product = (hash ^ value) * 0x9e3779b97f4a7c15;
    return product ^ product >> 32;
}

/* Hashes a rectangle. The result is well mixed, so it can be the first argument of hash_add(). */
static inline uint64_t hash_rect(struct rect rect)
{
    uint64_t corner = (uint64_t)rect.x << 32 | (uint32_t)rect.y;
    uint64_t size = (uint64_t)rect.width << 32 | (uint32_t)rect.height;
    return mix_bits(mix_bits(~corner) ^ size);
}
