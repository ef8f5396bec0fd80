/* 64-bit hashes for detecting changes. */
#pragma once

#include <string.h>

#include "base/random.h"
#include "base/rect.h"

static inline uint64_t hash_add(uint64_t hash, uint64_t value)
{
    uint64_t product = (hash ^ value) * 0x9e3779b97f4a7c15;
    return product ^ product >> 32;
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = mix_bits(hash ^ word);
    }
    return hash_add(hash, size);
}

/* Hashes a rectangle. The result is well mixed, so it can be the first argument of hash_add(). */
static inline uint64_t hash_rect(struct rect rect)
{
    uint64_t corner = (uint64_t)rect.x << 32 | (uint32_t)rect.y;
    uint64_t size = (uint64_t)rect.width << 32 | (uint32_t)rect.height;
    return mix_bits(mix_bits(~corner) ^ size);
}
